import { useLocale, type Locale } from './locale';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** Dates are in the reader's time zone. */
function formatsFor(locale: Locale) {
  const date = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(locale, options);
    return (time: string | number) => format.format(new Date(time));
  };
  const number = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 });
  const percent = new Intl.NumberFormat(locale, { style: 'percent', maximumFractionDigits: 1 });
  const compact = new Intl.NumberFormat(locale, { notation: 'compact' });
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  return {
    number: (value: number) => number.format(value),
    compact: (value: number) => compact.format(value),
    /** Rounded down, so that 100% means all. */
    percent: (share: number) => percent.format(Math.floor(share * 1000 + 1e-9) / 1000),
    duration: (ms: number) => (ms < 1000 ? `${number.format(ms)} ms` : `${number.format(ms / 1000)} s`),
    dateTime: date({ month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit', second: '2-digit' }),
    fullDateTime: date({ dateStyle: 'medium', timeStyle: 'long' }),
    dayAndHour: date({ month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' }),
    day: date({ month: 'short', day: 'numeric' }),
    time: date({ timeStyle: 'short' }),
    relative(time: string, now: number) {
      const seconds = (Date.parse(time) - now) / 1000;
      const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS[3];
      return relative.format(Math.round(seconds / size), unit);
    },
  };
}

const formats = { en: formatsFor('en'), 'pt-BR': formatsFor('pt-BR') };

export const useFormat = () => formats[useLocale()];
