import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/support/temporary.ts'],
    // Several tests mostly wait, for a lock or a deadline, so more workers than cores still pay.
    maxWorkers: 4,
    // The source is then loaded once for each worker, not for each file.
    isolate: false,
    // How long a real process takes depends on the machine. These limits only catch a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
