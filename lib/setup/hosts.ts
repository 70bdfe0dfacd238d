// Each agent host's events, settings, hook lines and replies. All that we do differently for a host is decided here.
// Only the permissions that a user may grant each host are elsewhere, in `help`, which keeps them out of start-up.

import type { HookEvent } from '../system/stdin';

export type Moment = 'start' | 'prompt' | 'tool';

/** Where the program is. The folder in which a hook runs differs from host to host, so each needs its own path. */
export interface Location {
  fromRoot: string;
  /** From the top of the git work tree. Undefined where there is none. */
  fromTop: string | undefined;
}

export interface Host {
  settings: string;
  /** Its settings may have comments. */
  allowsComments?: boolean;
  /** What its settings must hold besides the hooks. */
  requiredKeys?: Record<string, unknown>;
  events: Record<string, Moment>;
  /** The field of an event that names the conversation. */
  conversationKey: string;
  /** The field that only a subagent's events have. */
  subagentKey: string;
  /** The tool that runs a subagent, if the host sends that subagent's events without the field. */
  subagentTool?: string;
  /** Whether the text of our reply may never reach the model. */
  mayDropReply?(event: HookEvent): boolean;
  /** A field in a tool's response that the model never gets. */
  hookOnlyField?: string;
  /** Whether the event says that the model gets only a part of the tool's output. */
  hasCutOutput?(event: HookEvent): boolean;
  /** The variable that names the project's folder, if the host runs hooks in the agent's working folder. */
  projectVariable?: string;
  /** It loads the rule's file itself, so the start hook leaves the rule out. */
  loadsRule?: boolean;
  /** The name of another host that runs this one's hooks too, if the event is in that host's own shape. */
  otherSender?(event: object): string | undefined;
  /** The hook's command line. It must work in sh and in PowerShell, which hosts use on Windows. */
  command(location: Location): string;
  /** The lines that earlier versions wrote. `init` replaces them. */
  oldCommands(location: Location): string[];
  entry(command: string): object;
  reply(event: string, text: string): object;
  /** What the host still needs from the user after `init`. */
  needs: string;
  /** What it needs after `init` has changed its hook lines. */
  needsAfterUpgrade?: string;
}

/**
 * Exit 2 from a hook, or 127 in Gemini CLI, would block the user's prompt. `|| exit 0` is an error in PowerShell.
 * cmd.exe passes these words on as arguments, which `hook` ignores.
 */
const EXIT_0 = '; exit 0';

function responseOf(event: HookEvent): Record<string, unknown> {
  return (event.tool_response ?? {}) as Record<string, unknown>;
}

/** A reply may have no other key, or Codex drops it. */
function sharedReply(hookEventName: string, additionalContext: string): object {
  return { hookSpecificOutput: { hookEventName, additionalContext } };
}

/** What Claude Code, Codex and Gemini CLI have in common. Gemini CLI counts `timeout` in milliseconds. */
function sharedShapes(timeout: number): Pick<Host, 'conversationKey' | 'subagentKey' | 'entry' | 'reply'> {
  return {
    conversationKey: 'session_id',
    subagentKey: 'agent_id',
    entry: (command) => ({ hooks: [{ type: 'command', command, timeout }] }),
    reply: sharedReply,
  };
}

/**
 * Node's arguments to run the program at `path` below the folder `d`, which `findFolder` sets. Node does the finding,
 * because sh, PowerShell and cmd.exe share no way to read a variable or a command's output.
 * Characters that a shell would act on are written as `\u0024` and the like. `node -e` provides `fs` and `path`.
 * Its own `require` reads the working folder's package.json first, and fails if that is invalid, so another is created.
 * The last word stands where the script's name would, and marks the line as ours.
 */
function runBelow(findFolder: string, path: string): string {
  return `-e "${findFolder}f=d+'/${escapePath(path)}';require('node:module').createRequire(f)(f)" signal-task`;
}

/** What `runBelow` gave in earlier versions. */
function requireBelow(findFolder: string, path: string): string {
  return `-e "${findFolder}require(d+'/${escapePath(path)}')" signal-task`;
}

function escapePath(path: string): string {
  return path.replace(/[^\w ./-]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Whether `d` is the top of a work tree, as `isTopOfWorkTree` in system/root.ts decides it. */
const IS_TOP = "fs.existsSync(g=d+'/.git')&&(fs.statSync(g).isFile()||fs.readdirSync(g).length)";

/** The top of the work tree, as Codex runs hooks in the folder where it was started. */
const FIND_TOP = `for(d=process.cwd();!(${IS_TOP})&&d!=(d=path.dirname(d)););`;

/** What earlier versions wrote. It stopped at the empty `.git` that Codex's sandbox creates in that folder. */
const OLD_FIND_TOP = "for(d=process.cwd();!fs.existsSync(d+'/.git')&&d!=(d=path.dirname(d)););";

/**
 * Claude Code, Copilot CLI and Cursor set the variable. Where it is unset, as in VS Code, the working folder is used.
 */
const FIND_PROJECT = "d=path.resolve(process.env.CLAUDE_PROJECT_DIR??'');";

const cursor: Host = {
  settings: '.cursor/hooks.json',
  allowsComments: true,
  requiredKeys: { version: 1 },
  events: { sessionStart: 'start', beforeSubmitPrompt: 'prompt', postToolUse: 'tool', postToolUseFailure: 'tool' },
  conversationKey: 'conversation_id',
  subagentKey: 'parent_tool_call_id',
  // It may drop the text at the start and at a prompt, and its documentation lists no output for a failed call.
  mayDropReply: (event) => event.hook_event_name !== 'postToolUse',
  loadsRule: true,
  command: ({ fromRoot }) => `node ${fromRoot} hook cursor`,
  oldCommands: () => [],
  entry: (command) => ({ command }),
  reply: (event, text) => ({ ...(event === 'beforeSubmitPrompt' && { continue: true }), additional_context: text }),
  needs: 'Cursor: trust the workspace.',
};

const claude: Host = {
  ...sharedShapes(10),
  settings: '.claude/settings.json',
  events: { SessionStart: 'start', UserPromptSubmit: 'prompt', PostToolUse: 'tool', PostToolUseFailure: 'tool' },
  // A diff of the files that a command has changed. It has the command's output if that was redirected to a file.
  hookOnlyField: 'bashEditDiff',
  hasCutOutput: (event) => !!responseOf(event).persistedOutputPath,
  projectVariable: 'CLAUDE_PROJECT_DIR',
  otherSender: (event) => ('cursor_version' in event ? 'cursor' : undefined),
  command: ({ fromRoot }) => `node ${runBelow(FIND_PROJECT, fromRoot)} hook claude ${EXIT_0}`,
  oldCommands: ({ fromRoot }) => [
    `node "$CLAUDE_PROJECT_DIR/${fromRoot}" hook claude || exit 0`,
    `node "\${CLAUDE_PROJECT_DIR}/${fromRoot}" hook claude ; exit 0`,
    `node ${requireBelow(FIND_PROJECT, fromRoot)} hook claude ; exit 0`,
  ],
  // Copilot CLI runs Claude Code's hooks too, and reads only a key at the top.
  reply: (event, text) => ({
    ...sharedReply(event, text),
    ...(process.env.COPILOT_CLI && { additionalContext: text }),
  }),
  needs: 'Claude Code: start it in this folder, not below it, and accept the folder.',
};

const codex: Host = {
  ...sharedShapes(10),
  settings: '.codex/hooks.json',
  events: { SessionStart: 'start', UserPromptSubmit: 'prompt', PostToolUse: 'tool' },
  command: ({ fromRoot, fromTop }) => `node ${fromTop ? runBelow(FIND_TOP, fromTop) : fromRoot} hook codex ${EXIT_0}`,
  oldCommands: ({ fromRoot, fromTop }) => {
    const path = fromTop ? `"$(git rev-parse --show-toplevel)/${fromTop.replace(/["$`\\]/g, '\\$&')}"` : fromRoot;
    const scripts = fromTop ? [requireBelow(OLD_FIND_TOP, fromTop), runBelow(OLD_FIND_TOP, fromTop)] : [];
    return [`node ${path} hook codex || exit 0`, ...scripts.map((script) => `node ${script} hook codex ; exit 0`)];
  },
  needs: 'Codex: trust the folder, then approve each hook in /hooks. It skips unapproved hooks silently.',
  needsAfterUpgrade: 'Codex: its hook lines changed, so approve them again in /hooks.',
};

const gemini: Host = {
  ...sharedShapes(10_000),
  settings: '.gemini/settings.json',
  allowsComments: true,
  events: { SessionStart: 'start', BeforeAgent: 'prompt', AfterTool: 'tool' },
  subagentTool: 'invoke_agent',
  // A tool's own error, such as a missing file. A shell command that exits with 1 is not one.
  mayDropReply: (event) => !!responseOf(event).error,
  command: ({ fromRoot }) => `node ${fromRoot} hook gemini ${EXIT_0}`,
  oldCommands: ({ fromRoot }) => [`node ${fromRoot} hook gemini || exit 0`],
  needs:
    'Gemini CLI: start it in this folder, and trust it. To keep the rule after compaction, put the line @.cursor/rules/tasks.mdc in GEMINI.md.',
};

export const HOSTS = new Map(Object.entries({ cursor, claude, codex, gemini }));

/**
 * The program's path from the root, in a line that `command` gives or that a user has edited. `top` is the path of the
 * work tree's top. Undefined where only a shell could tell, as with `$HOME/task.js`.
 */
export function pathInCommand(command: string, top: string): string | undefined {
  const below = /f=d\+'((?:[\w ./-]|\\u[\da-f]{4})*)';/.exec(command)?.[1];
  if (below) return (command.includes(FIND_PROJECT) ? '.' : top) + JSON.parse(`"${below}"`);
  const expanded = command.replace('$(git rev-parse --show-toplevel)', top);
  const word = /((?:"[^"]*"|'[^']*'|[^\s"'])+) hook /.exec(expanded)?.[1] ?? '';
  const path = word.replace(/["']/g, '').replace(/^\$\{?(?:CLAUDE|CURSOR|GEMINI)_PROJECT_DIR\}?\//, './');
  return path.endsWith('task.js') && !/^~|[$%`)\\]/.test(path) ? path : undefined;
}
