const HIDDEN = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u200b\u2028\u2029\ufeff]/gu;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/**
 * Spells out what would otherwise act on the screen or hide in it: a right-to-left mark that turns
 * `fdp.exe` into `exe.pdf`, a terminal escape, a line break, a byte that is not UTF-8.
 */
export function visibleText(text: string): string {
  return text.replace(HIDDEN, (character) => {
    const code = character.charCodeAt(0);
    const isRawByte = code >= 0xdc80 && code <= 0xdcff;
    if (isRawByte || code < 0x80) return NAMED[character] ?? `\\x${(code & 0xff).toString(16).padStart(2, "0")}`;
    return `\\u${code.toString(16).padStart(4, "0")}`;
  });
}
