interface PemBlock {
  label: string;
  der: Buffer;
  /** As OpenSSL wants it. */
  text: string;
}

const BLOCK = /-----BEGIN ([A-Z\d ]{1,40})-----((?:(?!-----)[^])*)-----END \1-----/g;
/** Keys that are encrypted in OpenSSL's old way start with these. */
const HEADERS = /^\s*Proc-Type: *4,ENCRYPTED\s+DEK-Info: *([\w-]+,[\dA-F]+)\s/i;

/** The blocks in pasted text, whose line breaks may have become CRLF, spaces or a literal `\n`. */
export function pemBlocks(pasted: string): PemBlock[] {
  return [...pasted.replace(/\\[rn]/g, '\n').matchAll(BLOCK)].map(([, label = '', content = '']) => {
    const cipher = HEADERS.exec(content)?.[1];
    const der = Buffer.from(content.replace(HEADERS, ''), 'base64');
    const headers = cipher ? `Proc-Type: 4,ENCRYPTED\nDEK-Info: ${cipher}\n\n` : '';
    const lines = der.toString('base64').replace(/.{1,64}/g, '$&\n');
    return { label, der, text: `-----BEGIN ${label}-----\n${headers}${lines}-----END ${label}-----\n` };
  });
}
