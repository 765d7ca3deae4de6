import { createContext, use } from 'react';

export type Locale = 'en' | 'pt-BR';

/** For readers who have no workspace. */
export const browserLocale: Locale = navigator.language.startsWith('pt') ? 'pt-BR' : 'en';

export const LocaleContext = createContext<Locale>(browserLocale);

export const useLocale = () => use(LocaleContext);

/** Makes the hook for a set of texts. A translation must have every text of `en`, with the same parameters. */
export function defineText<Text>(en: Text, translations: Record<Exclude<Locale, 'en'>, NoInfer<Text>>) {
  const all: Record<Locale, Text> = { en, ...translations };
  return () => all[useLocale()];
}
