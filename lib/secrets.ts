// Finds secrets (API keys, tokens and private keys) in text, so that none is stored in active.md or repeated in our
// output.
// A key is recognised by its provider's prefix, never by how random it looks, so commit hashes and UUIDs are not keys.

/** The header alone is only a mention. In a key the base64 body follows, perhaps after a few lines of options. */
const PEM_BODY = '(?:\\s|\\\\[nr])*[A-Za-z0-9+/]{20}|[^]{0,200}?[A-Za-z0-9+/]{48}';
const PEM = `-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?=${PEM_BODY})[^]*?(?:-----END [A-Z0-9 ]*-----|$)`;

const KINDS: [kind: string, pattern: string][] = [
  ['a private key', PEM],
  ['an AWS access key', '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])|ABSK[A-Za-z0-9+/]{40,}=*'],
  ['a GitHub token', 'ghs_[\\w.-]{36,}|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\\w{30,}'],
  ['a GitLab token', 'gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|wt|soat|ffct)-[\\w.-]{20,}'],
  ['an Anthropic key', 'sk-ant-[\\w-]{20,}'],
  ['an OpenAI key', 'sk-(?:proj|svcacct|admin)-[\\w-]{20,}|sk-[A-Za-z0-9]{32,}'],
  ['an OpenRouter key', 'sk-or-v1-[a-f0-9]{32,}'],
  ['a Cursor key', 'crsr_[\\w-]{32,}'],
  ['an xAI key', 'xai-\\w{50,}'],
  ['a Groq key', 'gsk_[A-Za-z0-9]{40,}'],
  ['a Google key', 'AIza[\\w-]{35,}|GOCSPX-[\\w-]{24,}|(?:AQ|ya29)\\.[\\w.-]{30,}'],
  ['a Slack token', '(?:xox[abceprs]|xapp)-\\d[\\w-]{9,}|hooks\\.slack\\.com/services/T\\w+/B\\w+/\\w{20,}'],
  ['a Stripe key', '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}=*'],
  ['an npm token', 'npm_[A-Za-z0-9]{36,}'],
  ['a PyPI token', 'pypi-AgE[\\w-]{40,}'],
  ['a Hugging Face token', 'hf_[A-Za-z0-9]{30,}'],
  ['a SendGrid key', 'SG\\.[\\w-]{22}\\.[\\w-]{43,}'],
];

/** A key starts a word, so `task-…` holds no `sk-`. It may also follow a colour code, a `\n` or a URL's `%3D`. */
const START = '(?:(?<![A-Za-z0-9])|(?=-)|(?<=\\[[\\d;]{0,12}m|\\\\[nrt]|%(?:25)?[\\dA-Fa-f]{2}))';
const KEY = new RegExp(`${START}(?:${KINDS.map(([, pattern]) => `(${pattern})`).join('|')})`, 'g');

/** Every key has such a word, and most text has none. Skipping the compilation of KEY saves `add` 0.7 ms. */
const LONG_WORD = /\S{15}/;

/** A part that a person would write: `rename`, `YOUR`, `i18n`, `2026`. */
const WORD = /^(?:.{0,6}|[A-Z]{1,15}|\d{1,8}|[A-Z]?[a-z]{1,14}\d{0,4})$/;

/** Text that only starts like a key: `sk-proj-YOUR_KEY_GOES_HERE`, `ghp_xxxx…`, or AWS's documented `…EXAMPLE`. */
function isPlaceholder(match: string): boolean {
  const parts = match.replace(/x{4,}/gi, '').split(/[-_.]/);
  return match.endsWith('EXAMPLE') || parts.every((part) => WORD.test(part));
}

/** `groups` has one entry for each of KINDS, and the one that matched is defined. */
function kindOf(match: string, groups: unknown[]): string | undefined {
  return isPlaceholder(match) ? undefined : KINDS[groups.findIndex((group) => group !== undefined)]?.[0];
}

/** Each key's kind, such as "a GitHub token", and its position in the text. */
export function findSecrets(text: string): { kind: string; at: number }[] {
  if (!LONG_WORD.test(text)) return [];
  return [...text.matchAll(KEY)].flatMap((match) => {
    const kind = kindOf(match[0], match.slice(1));
    return kind ? { kind, at: match.index } : [];
  });
}

/** Like `redact`, for lines over which a private key may spread. Those that held only the rest of a key are emptied. */
export function redactLines(lines: string[]): string[] {
  return lines.length === 0 ? [] : redact(lines.join('\n'), { keepLineEnds: true }).split('\n');
}

export function redact(text: string, { keepLineEnds = false } = {}): string {
  if (!LONG_WORD.test(text)) return text;
  return text.replace(KEY, (match, ...groups) => {
    const kind = kindOf(match, groups);
    if (!kind) return match;
    return `[${kind}]${keepLineEnds ? match.replace(/[^\n]/g, '') : ''}`;
  });
}
