import { expect, test } from 'vitest';
import { fieldMentions } from '../../engine/calls/dropped-fields.js';

test.each([
  ['context.providerResponse.raw', true],
  ["context['metadata']['http']", true],
  ['JSON.stringify(context.providerResponse).length', true],
  ['check(context.metadata)', true],
  ['const { providerResponse } = context; return check(providerResponse)', true],
  ['json.dumps(context["providerResponse"])', true],
  ['JSON.stringify(context).includes("kb")', true],
  ['context.providerResponse.output', false],
  ['context.providerResponse?.tokenUsage.total', false],
  ['context["providerResponse"]["output"]', false],
  ['context.metadata.sources.length', false],
  ['JSON.stringify(context.vars)', false],
  ['const raw = output.trim()', false],
])('%s may read a dropped field: %s', (value, expected) => {
  expect(fieldMentions('.')([[{ type: 'javascript', value }]], ['raw', 'http'])).toBe(expected);
});
