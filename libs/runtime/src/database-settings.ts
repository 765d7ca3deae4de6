import { accessSync, constants } from 'node:fs';
import type { z } from 'zod';

/** pg reads these files for each new connection, and throws where no caller can catch it. */
export function checkCertificateFiles(url: string, context: z.RefinementCtx): void {
  const parameters = new URLSearchParams(/\?(.*)/.exec(url)?.[1]);
  for (const name of ['sslrootcert', 'sslcert', 'sslkey']) {
    const path = parameters.get(name);
    try {
      if (path) accessSync(path, constants.R_OK);
    } catch {
      context.addIssue({ code: 'custom', message: `must name a readable file in ${name}` });
    }
  }
}
