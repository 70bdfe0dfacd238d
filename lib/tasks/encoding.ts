// Bytes ↔ lines, for the encodings in which editors save a file. A line that nobody changed is written back byte for
// byte.

import { isUtf8 } from 'node:buffer';
import { Failure } from '../signal';
import { type Line, splitLines } from './lines';

const BOMS = { plain: [], utf8: [0xef, 0xbb, 0xbf], utf16le: [0xff, 0xfe], utf16be: [0xfe, 0xff] };
type Encoding = keyof typeof BOMS;

/** Windows-1252 from 0x80 to 0x9f; the rest is Latin-1. Node 20's `TextDecoder` would read 0x80 as U+0080, not €. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function encodingOf(bytes: Buffer | undefined): Encoding {
  const marked = ['utf8', 'utf16le', 'utf16be'] as const;
  return marked.find((name) => BOMS[name].every((byte, i) => bytes?.[i] === byte)) ?? 'plain';
}

export function decode(bytes: Buffer, name: string): Line[] {
  const encoding = encodingOf(bytes);
  const body = bytes.subarray(BOMS[encoding].length);
  if (encoding === 'plain' || encoding === 'utf8') {
    return isUtf8(body) ? splitLines(body.toString()) : splitLines(body.toString('latin1')).map(decodeLine);
  }
  if (body.length % 2 === 1) {
    const last = splitLines(body.toString('utf16le')).length || 1;
    throw new Failure(`FILE:${last}`, `${name} is UTF-16 but ends in half a character.`, 'Save it again as UTF-8.');
  }
  return splitLines((encoding === 'utf16be' ? Buffer.from(body).swap16() : body).toString('utf16le'));
}

/** One line of a file that is not all UTF-8. Its text arrives as Latin-1, which is one character for each byte. */
function decodeLine({ text, end }: Line): Line {
  const bytes = Buffer.from(text, 'latin1');
  if (isUtf8(bytes)) return { text: bytes.toString(), end };
  return { text: text.replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80)), end, bytes };
}

export function encode(lines: Line[], encoding: Encoding): Buffer {
  const isWide = encoding === 'utf16le' || encoding === 'utf16be';
  const chunks: Buffer[] = [Buffer.from(BOMS[encoding])];
  let pending = '';
  let lineEnd = lines.find((line) => line.end)?.end ?? '\n';
  lines.forEach(({ text, end, bytes }, at) => {
    if (bytes && !isWide) {
      chunks.push(Buffer.from(pending), bytes);
      pending = '';
    } else {
      pending += text;
    }
    lineEnd = end || lineEnd;
    if (end !== '' || at < lines.length - 1) pending += lineEnd;
  });
  const whole = Buffer.concat([...chunks, Buffer.from(pending, isWide ? 'utf16le' : 'utf8')]);
  if (encoding === 'utf16be') whole.subarray(BOMS.utf16be.length).swap16();
  return whole;
}
