import { ageReport } from '../flows/reports';
import type { Signal } from '../signal';
import { openWorkspace } from '../system/workspace';

export function run(): Promise<Signal> {
  return ageReport(openWorkspace());
}
