import { UserError } from '#runtime/user-error.js';
import type { DispatcherSettings } from '../settings.js';
import type { Tracer } from './tracer.js';

/** Absent while tracing is off. */
export let tracer: Tracer | undefined;

/** Loads OpenTelemetry, but only if its standard variables name a collector. */
export async function startTracing(settings: DispatcherSettings, environment = process.env): Promise<void> {
  const read = (name: string) => environment[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  if (!settings.OTEL_EXPORTER_OTLP_ENDPOINT && !settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) return;
  if (read('SDK_DISABLED') === 'true' || read('TRACES_EXPORTER') === 'none') return;

  const variable = read('EXPORTER_OTLP_TRACES_PROTOCOL')
    ? 'EXPORTER_OTLP_TRACES_PROTOCOL'
    : 'EXPORTER_OTLP_PROTOCOL';
  const protocol = read(variable) ?? 'http/protobuf';
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    throw new UserError(
      `OTEL_${variable} must be http/protobuf or http/json; collectors take those on port 4318`,
    );
  }
  const [{ Tracer }, { createProvider }] = await Promise.all([
    import('./tracer.js'),
    import('./provider.js'),
  ]);
  tracer = new Tracer(await createProvider(protocol));
}
