import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { PORTAL_PATH } from '../api/addresses';
import icon from './icon.svg';

interface Branding {
  name: string;
  logoUrl: string | null;
}

function useBranding() {
  return useQuery({
    queryKey: ['branding'],
    queryFn: async () => (await (await fetch(`${PORTAL_PATH}/branding.json`)).json()) as Branding,
    staleTime: 'static',
  }).data;
}

export function Brand() {
  const branding = useBranding();
  return (
    <span className="brand">
      {branding && <img src={branding.logoUrl ?? icon} alt="" />}
      <span>{branding?.name}</span>
    </span>
  );
}

export function usePageTitle(title: string) {
  const name = useBranding()?.name;
  useEffect(() => void (document.title = name ? `${title} · ${name}` : title), [title, name]);
}
