// Sanitises text from outside, such as news articles and a user's questions, before it goes into a prompt.
import { decodeHTMLStrict } from 'entities/decode';
import { withoutTemplates } from '../../core/input-text.js';

const HIDDEN_ELEMENT = /<(script|style)\b[^<>]{0,500}>[^<]*<\/\1>/gi;
const INLINE_TAG =
  /<\/?(?:a|abbr|b|cite|code|em|font|i|mark|s|small|span|strong|sub|sup|time|u)(?=[\s/>])[^<>]{0,2000}>/gi;
const BLOCK_TAG =
  /<!--[^<>]{0,2000}-->|<\/?(?:article|audio|blockquote|br|center|div|figcaption|figure|footer|h[1-6]|header|hr|iframe|img|li|ol|p|picture|pre|section|source|table|tbody|td|th|thead|tr|ul|video)(?=[\s/>])[^<>]{0,2000}>/gi;

/** Control characters, unpaired surrogates and direction overrides, which could garble what follows. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu;

function oneLine(text: string): string {
  return text.normalize('NFC').replace(UNPRINTABLE, ' ').replace(/\s+/g, ' ').trim();
}

/** The words of an HTML fragment, on one line. Angle brackets that are not HTML stay. */
export function stripHtml(html: string): string {
  // Feeds often escape their HTML twice.
  const decoded = decodeHTMLStrict(decodeHTMLStrict(html));
  return oneLine(decoded.replace(HIDDEN_ELEMENT, ' ').replace(INLINE_TAG, '').replace(BLOCK_TAG, ' '));
}

/**
 * Text that can only be text in a prompt: it cannot open or close a tag, pass for an
 * answer line, or form a delimiter of promptfoo's templates, which would leak `{{env.X}}`.
 */
export function inert(text: string): string {
  return withoutTemplates(
    oneLine(text)
      .replaceAll('<', '‹')
      .replaceAll('>', '›')
      .replace(/[[［]/g, '(')
      .replace(/[\]］]/g, ')'),
  );
}
