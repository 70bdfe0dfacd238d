// An agent in a host with our hooks. Each method makes one tool call, and gives what the hook says after it.

import { block, board } from './history.mjs';
import { Project, scratch } from './project';

export const TASKS = board(block('P1-A1', 'Export'), block('P1-A2', 'Two'), block('P1-A3', 'Three'));

/** Arguments for `project.change`. */
export const below = (id, text) => [`as ${id}\n`, `$&\n${text}\n`];
export const inNote = (id, text) => [new RegExp(`(- ${id}:.*\\n.*\\n.*Note:.*)`), `$1 ${text}`];
export const blockOf = (id) => new RegExp(`- ${id}:.*\\n(?: {2}.*\\n)*\\n?`);

/** What the hook says of active.md. */
export const notice = (...lines) => ['active.md has changed.', ...lines].join('\n');
export const overtaken = (id) => `${id} is no longer next. If you are working on it, you may finish it first.`;

/** What the hook says of INTENT.md. */
export const READ_INTENT = 'INTENT.md has changed. Read it again before you go on.';
export const BY_GIT = 'The git command may have changed INTENT.md.';
export const newGoal = (goal) => `${READ_INTENT}\nThe goal in INTENT.md is now:\n  ${goal}`;

/** The fields in which each host sends a tool's output, as its real client does. Cursor's is from its documentation. */
const HOSTS = {
  claude: { start: 'SessionStart', tool: 'PostToolUse', output: (stdout) => ({ tool_response: { stdout } }) },
  codex: { start: 'SessionStart', tool: 'PostToolUse', output: (text) => ({ tool_response: text }) },
  gemini: { start: 'SessionStart', tool: 'AfterTool', output: (llmContent) => ({ tool_response: { llmContent } }) },
  cursor: { start: 'sessionStart', tool: 'postToolUse', output: (text) => ({ tool_output: JSON.stringify({ text }) }) },
};

const quoted = (word) => (/^[\w-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export async function startAgent(text = TASKS, { project = new Project(), host = 'claude' } = {}) {
  const temporary = scratch();
  Object.assign(project.write({ 'active.md': text }).env, { TMPDIR: temporary, TEMP: temporary });
  const inputOf = (name, event) =>
    JSON.stringify({ hook_event_name: name, session_id: 'abc', conversation_id: 'abc', ...event });
  const textOf = ({ stdout }) => {
    const reply = stdout && JSON.parse(stdout);
    return reply && (reply.additional_context ?? reply.hookSpecificOutput.additionalContext);
  };
  const hook = async (name, event) => textOf(await project.run(['hook', host], { input: inputOf(name, event) }));
  const tool = (event) => hook(HOSTS[host].tool, event);
  const shell = (command, output = '') => tool({ tool_input: { command }, ...HOSTS[host].output(output) });

  const agent = {
    project,
    host,
    hook,
    tool,
    shell,
    /** Runs task commands, each a list of arguments, in one call. A function among them runs at that point. */
    async commands(...steps) {
      const lines = [];
      let output = '';
      for (const step of steps) {
        if (typeof step === 'function') step();
        else {
          lines.push(`npm run -s task:${step[0]} -- ${step.slice(1).map(quoted).join(' ')}`);
          output += (await project.run(step)).stdout;
        }
      }
      return shell(lines.join('; '), output);
    },
    command: (...args) => agent.commands(args),
    /** With the host's edit tool. */
    edit(old_string, new_string, name = 'active.md') {
      project.change(old_string, () => new_string, name);
      return tool({ tool_name: 'Edit', tool_input: { file_path: project.path(name), old_string, new_string } });
    },
    /** The hooks of several tool calls, as real processes that run at the same time. */
    inParallel(count) {
      const hooks = Array.from({ length: count }, () => project.start(['hook', host]));
      for (const { child } of hooks) child.stdin.end(inputOf(HOSTS[host].tool));
      return Promise.all(hooks.map(({ done }) => done().then(textOf)));
    },
  };
  await hook(HOSTS[host].start);
  return agent;
}
