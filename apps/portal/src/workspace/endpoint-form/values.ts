import type { UseFormReturnType } from '@mantine/form';
import type { Body } from '../../api/client';
import type { Endpoint } from '../../api/generated/types.gen';

// An option needs a line in `valuesOf`, one in `bodyOf`, and a field in a section. A value that is named
// as in the API gets the API's errors beside its field.

type Auth = NonNullable<Endpoint['auth']>;

export type Values = ReturnType<typeof valuesOf>;
export type SectionProps = { form: UseFormReturnType<Values> };

/** What the form starts with. Without an endpoint, the API's defaults. */
export function valuesOf(endpoint?: Endpoint) {
  const oauth2 = endpoint?.auth?.type === 'oauth2' ? endpoint.auth : undefined;
  const mtls = endpoint?.auth?.type === 'mtls' ? endpoint.auth : undefined;
  return {
    url: endpoint?.url ?? '',
    description: endpoint?.description ?? '',
    secret: '',
    eventTypes: endpoint?.eventTypes ?? ['*'],
    filter: endpoint?.filter ? JSON.stringify(endpoint.filter, null, 2) : '',
    headers: Object.entries(endpoint?.headers ?? {}).map(([name, value]) => ({ name, value })),
    auth: {
      type: (endpoint?.auth?.type ?? 'none') as Auth['type'] | 'none',
      tokenUrl: oauth2?.tokenUrl ?? '',
      clientId: oauth2?.clientId ?? '',
      clientSecret: oauth2?.clientSecret ?? '',
      clientAuthentication: oauth2?.clientAuthentication ?? 'basic',
      scope: oauth2?.scope ?? '',
      audience: oauth2?.audience ?? '',
      certificate: mtls?.certificate ?? '',
      privateKey: mtls?.privateKey ?? '',
      passphrase: '',
      ca: mtls?.ca ?? '',
    },
    maxInFlight: String(endpoint?.maxInFlight ?? 64),
    rateLimit: String(endpoint?.rateLimit ?? ''),
    ordered: endpoint?.ordered ?? false,
    format: endpoint?.format ?? 'envelope',
    signatureProfile: endpoint?.signatureProfile ?? '',
    deliverFrom: endpoint?.deliverFrom ?? '',
  };
}

export function bodyOf(values: Values) {
  return {
    url: values.url,
    description: values.description,
    secret: values.secret || undefined,
    eventTypes: values.eventTypes.includes('*') ? ['*'] : values.eventTypes,
    filter: values.filter.trim() ? (JSON.parse(values.filter) as Endpoint['filter']) : null,
    headers: Object.fromEntries(
      values.headers
        .filter(({ name, value }) => name || value)
        .map(({ name, value }) => [name.trim(), value]),
    ),
    auth: authOf(values.auth),
    maxInFlight: Number(values.maxInFlight),
    rateLimit: values.rateLimit ? Number(values.rateLimit) : null,
    ordered: values.ordered,
    format: values.format,
    signatureProfile: values.signatureProfile.trim() || null,
    deliverFrom: values.deliverFrom.trim() || null,
  } satisfies Body<'POST /endpoints'>;
}

function authOf({ type, certificate, privateKey, passphrase, ca, ...oauth2 }: Values['auth']): Auth | null {
  if (type === 'none') return null;
  if (type === 'oauth2') return { type, ...oauth2 };
  return { type, certificate, privateKey, passphrase: passphrase || null, ca: ca || null };
}

/** Only what the reader changed, so that saving undoes nobody else's change. */
export function changesOf(values: Values, initial: Values): Body<'PATCH /endpoints/{id}'> {
  const before: Record<string, unknown> = bodyOf(initial);
  return Object.fromEntries(
    Object.entries(bodyOf(values)).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    ),
  );
}

/** The form's field for one that the API names, such as `filter.amount.$gte` or `headers.Host`. */
export function fieldFor(apiField: string, values: Values): string | undefined {
  const [root = '', part = ''] = apiField.split(/[.[](.*)/s);
  if (root === 'auth') return Object.hasOwn(values.auth, part) ? apiField : 'auth.type';
  const row =
    root === 'headers' ? values.headers.findLastIndex(({ name }) => part && name.trim() === part) : -1;
  if (row >= 0) return `headers.${row}.name`;
  return Object.hasOwn(values, root) ? root : undefined;
}
