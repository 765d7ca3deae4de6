import { isUtf8 } from 'node:buffer';
import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Rejection } from '#domain/event.js';
import { childSpans, members } from '#domain/json-spans.js';
import { countLineBreaks, type Fault, type Piece } from '../input/json-splitter.js';

const QUOTED_CHARACTERS = 20;

interface LocatedFault extends Fault {
  /** Broken syntax hides where the next event starts. */
  endsReading: boolean;
}

interface SyntaxFault {
  name: string;
  offset: number;
  linesDown: number;
}

/** Finds the line of a rejection within its event, which may span many. */
export function locateFault(piece: Piece, { reason, message, field }: Rejection): LocatedFault {
  const { line, json, isCutShort = false } = piece;
  if (reason === 'INVALID_JSON' && !isUtf8(json)) {
    const lines = json.toString('latin1').split('\n');
    const linesDown = lines.findIndex((text) => !isUtf8(Buffer.from(text, 'latin1')));
    return { line: line + linesDown, message: `${message}; save the file as UTF-8`, endsReading: true };
  }
  if (reason === 'INVALID_JSON' || reason === 'TOO_LARGE' || reason === 'TOO_DEEP') {
    // An unclosed bracket or quote swallows the events after it, and so looks too large or too deep.
    const text = json.toString();
    const syntax = firstSyntaxFault(text);
    const isFromTheCut = isCutShort && syntax && !text.includes('\n', syntax.offset);
    if (syntax && !isFromTheCut) return describeSyntaxFault(line, text, syntax);
    if (isCutShort) return { line, message: 'The event is over the limit of 1 MiB', endsReading: true };
    return { line, message, endsReading: reason === 'INVALID_JSON' };
  }
  const member = field?.split(/[.[]/)[0];
  const value = member && members(json, childSpans(json, 0)).findLast(([name]) => name === member)?.[1];
  const linesDown = value ? countLineBreaks(json.subarray(0, value.start)) : 0;
  return { line: line + linesDown, message, endsReading: false };
}

function describeSyntaxFault(line: number, text: string, syntax: SyntaxFault): LocatedFault {
  // In JSON Lines a parser stumbles only on the line after one that was left unfinished.
  const isOneLine = !/^\{\s*\n/.test(text) && /^[^\n]*\n\s*(\{|$)/.test(text);
  const ranOver = isOneLine && syntax.linesDown > 0;
  const found = text.slice(syntax.offset, syntax.offset + QUOTED_CHARACTERS).split(/[\r\n]/)[0]!;
  const what = syntax.name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  const why = ranOver || found === '' ? 'it is not closed' : `${what} at: ${found}`;
  return {
    line: ranOver ? line : line + syntax.linesDown,
    message: `The event is not valid JSON (${why})`,
    endsReading: true,
  };
}

function firstSyntaxFault(text: string): SyntaxFault | undefined {
  let first: SyntaxFault | undefined;
  const onError: Parameters<typeof visit>[1]['onError'] = (code, offset, _length, linesDown) => {
    first ??= { name: printParseErrorCode(code), offset, linesDown };
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch (error) {
    // The parser recurses, and nesting deep enough to exhaust the stack is reported as that.
    if (!(error instanceof RangeError)) throw error;
  }
  return first;
}
