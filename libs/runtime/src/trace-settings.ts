import { z } from 'zod';

// The exporter reads these itself, but would take a mistake in them for "localhost".
const endpoint = z
  .url({ protocol: /^https?$/, error: 'must be a URL such as http://collector:4318' })
  .optional();

export const traceSettings = {
  OTEL_EXPORTER_OTLP_ENDPOINT: endpoint.describe('An OTLP/HTTP collector. Setting it switches traces on.'),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint.describe('The same, as the whole URL that takes traces.'),
};
