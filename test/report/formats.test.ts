import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { attentionTests } from '../../index.js';
import { FORMATS } from '../../report/formats/render.js';
import { entries, renderAll, reportOn, run } from '../support/results.js';

const ROWS = attentionTests({ samples: 3, tasks: ['*_short', '*_n12'] });
const LABEL =
  '=1+1 <img src=x onerror=alert(1)> **b** _i_ [l](http://a.test) www.a.test | `c`\n# h \u001b[31m\u009b\u202e';
const hostile = run(LABEL, ROWS, ({ metadata }) =>
  metadata.sample === '0' ? { error: LABEL } : `</pre><script>alert(2)</script>${LABEL}`,
);
const simulated = run('lazy', ROWS, { kind: 'origin' }).map((result) => ({
  ...result,
  response: { ...result.response, metadata: { simulated: true } },
}));
const REPORT = reportOn(entries(hostile, simulated));

describe.each(FORMATS)('%s', (format) => {
  test('holds no control character', async () => {
    expect((await renderAll(REPORT, format)).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test('marks a baseline as simulated', async () => {
    expect(await renderAll(REPORT, format)).toMatch(/lazy \(simulated\)|^lazy,true,|"simulated": true/m);
  });
});

test('Markdown renders outside text as text, and keeps its tables whole', async () => {
  const html = marked.parse(await renderAll(REPORT, 'markdown'));
  expect(new Set(html.match(/(?<=<)\w+/g))).toEqual(
    new Set(['h2', 'h3', 'table', 'thead', 'tbody', 'tr', 'th', 'td', 'ul', 'li']),
  );
  expect(html).toContain(
    '<td>=1+1 &lt;img src=x onerror=alert(1)&gt; **b** _i_ [l](http://a.test) www.a.test | `c` # h \\u001b',
  );
});

test('CSV has one figure a line, and no formula', async () => {
  const lines = (await renderAll(REPORT, 'csv')).split('\n');
  expect(lines[0]).toBe('label,simulated,kind,name,load,value,low,high,rows');
  expect(lines).toContain('lazy,true,task,distraction_k2_n12,,1,0.292402,1,3');
  expect(lines.slice(1, -1).filter((line) => !/^(lazy,|'=1\+1 )/.test(line))).toEqual([]);
});

test('JSON is versioned, and gives back the label untouched', async () => {
  const { version, providers } = JSON.parse(await renderAll(REPORT, 'json'));
  expect([version, providers.map(({ label }) => label).sort()]).toEqual([1, [LABEL, 'lazy']]);
  expect(Object.keys(providers[0].suites.geometry)).toEqual(['score', 'low', 'high', 'rows']);
});
