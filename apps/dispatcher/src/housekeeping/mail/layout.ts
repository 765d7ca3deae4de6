/** What a mail says, as plain text with one line to each part. */
export interface Letter {
  language: string;
  headline: string;
  whatHappened: string;
  facts: [label: string, value: string][];
  whatToDo: string;
  apiCall?: string;
  link?: { text: string; url: string };
  footer: string;
}

export function asText({ headline, whatHappened, facts, whatToDo, apiCall, link, footer }: Letter): string {
  const table = facts.map(([label, value]) => `${label}: ${value}`).join('\n');
  const parts = [
    headline,
    whatHappened,
    table,
    whatToDo,
    apiCall && `    ${apiCall}`,
    link && `${link.text}:\n${link.url}`,
    footer,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

const entities: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};
const escape = (text: string) => text.replace(/[&<>"']/g, (character) => entities[character]!);

/** Mail clients drop style sheets, so each element carries its own style. */
export function asHtml({
  language,
  headline,
  whatHappened,
  facts,
  whatToDo,
  apiCall,
  link,
  footer,
}: Letter): string {
  const cell = 'padding:8px 0;border-top:1px solid #e4e4e7;text-align:left;vertical-align:top';
  const rows = facts.map(
    ([label, value]) => `<tr>
<th scope="row" style="${cell};padding-right:16px;color:#52525b;font-weight:normal;white-space:nowrap">${escape(label)}</th>
<td style="${cell};word-break:break-word">${escape(value)}</td>
</tr>`,
  );
  const code =
    'padding:12px;background:#f4f4f5;border-radius:6px;font:13px/1.5 Menlo,Consolas,monospace;word-break:break-all';
  const button =
    'display:inline-block;padding:10px 16px;background:#18181b;color:#ffffff;border-radius:6px;text-decoration:none';
  return `<!doctype html>
<html lang="${escape(language)}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escape(headline)}</title>
</head>
<body style="margin:0;padding:24px 12px;background:#f4f4f5;color:#18181b;font:15px/1.5 -apple-system,'Segoe UI',Helvetica,Arial,sans-serif">
<div style="max-width:560px;margin:0 auto;padding:24px;background:#ffffff;border-top:4px solid #b91c1c;border-radius:8px;word-break:break-word">
<h1 style="margin:0 0 12px;font-size:20px">${escape(headline)}</h1>
<p>${escape(whatHappened)}</p>
<table style="width:100%;border-collapse:collapse;border-bottom:1px solid #e4e4e7;font-size:14px">
${rows.join('\n')}
</table>
<p>${escape(whatToDo)}</p>
${apiCall ? `<p style="${code}">${escape(apiCall)}</p>` : ''}
${link ? `<p><a href="${escape(link.url)}" style="${button}">${escape(link.text)}</a></p>` : ''}
<p style="margin:24px 0 0;color:#52525b;font-size:12px">${escape(footer)}</p>
</div>
</body>
</html>
`;
}
