export interface Finding {
  level: 'ok' | 'warn' | 'FAULT';
  subject: string;
  text: string;
  fix?: string;
}

const finding =
  (level: Finding['level']) =>
  (subject: string, text: string, fix?: string): Finding => ({ level, subject, text, fix });

export const ok = finding('ok');
/** Hookrail works, but not as it could or should. */
export const warning = finding('warn');
export const fault = finding('FAULT');
