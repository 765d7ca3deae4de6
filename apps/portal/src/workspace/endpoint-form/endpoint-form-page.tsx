import { Button, Group } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { flushSync } from 'react-dom';
import { Link, useNavigate, useParams } from 'react-router';
import { api, ApiError } from '../../api/client';
import type { Endpoint } from '../../api/generated/types.gen';
import { isJson } from '../../components/json-text';
import { PageHeader } from '../../components/page';
import { ActionError, Loaded } from '../../components/states';
import { useCommonText } from '../../i18n/common';
import { SecretDialog } from '../secret/secret-dialog';
import { useWorkspaceText } from '../text';
import { AuthSection } from './auth-section';
import { CompatibilitySection } from './compatibility-section';
import { DestinationSection } from './destination-section';
import { EventsSection } from './events-section';
import { FlowSection } from './flow-section';
import { HeadersSection } from './headers-section';
import { useFormText } from './text';
import { bodyOf, changesOf, fieldFor, valuesOf, type Values } from './values';

export default function EndpointFormPage() {
  const { id } = useParams();
  return id ? <EditPage key={id} id={id} /> : <EndpointForm />;
}

function EditPage({ id }: { id: string }) {
  // The form starts from a fresh answer, never from one that another page has cached.
  const query = useQuery({
    queryKey: ['endpoint to edit', id],
    queryFn: () => api('GET /endpoints/{id}', { path: { id } }),
    staleTime: 'static',
    gcTime: 0,
  });
  return <Loaded query={query}>{(endpoint) => <EndpointForm endpoint={endpoint} />}</Loaded>;
}

function EndpointForm({ endpoint }: { endpoint?: Endpoint }) {
  const t = useFormText();
  const { cancel } = useCommonText();
  const { endpoints } = useWorkspaceText();
  const navigate = useNavigate();
  const element = useRef<HTMLFormElement>(null);
  const back = endpoint
    ? { to: `/endpoints/${endpoint.id}`, label: endpoint.url }
    : { to: '/endpoints', label: endpoints };

  // Only what a request could not carry is checked here. The API judges the rest.
  const form = useForm<Values>({
    initialValues: valuesOf(endpoint),
    validate: {
      eventTypes: (patterns) => (patterns.length === 0 ? t.pickOne : null),
      filter: (text) => (text.trim() && !isJson(text) ? t.notJson : null),
      headers: {
        name: (name, { headers }) =>
          name && headers.filter((header) => header.name.trim() === name.trim()).length > 1
            ? t.headerTwice
            : null,
      },
    },
  });

  function showErrors(errors: typeof form.errors) {
    flushSync(() => form.setErrors(errors));
    element.current?.querySelector<HTMLElement>('[aria-invalid=true], p[data-error]')?.focus();
  }

  const save = useMutation({
    async mutationFn(values: Values) {
      if (!endpoint) return api('POST /endpoints', { body: bodyOf(values) });
      await api('PATCH /endpoints/{id}', {
        path: { id: endpoint.id },
        body: changesOf(values, valuesOf(endpoint)),
      });
      return void navigate(back.to);
    },
    onError: (error, values) => showErrors(fieldErrors(error, values)),
  });
  const created = save.data;
  const isBesideFields = save.error && Object.keys(fieldErrors(save.error, save.variables)).length > 0;

  return (
    <>
      <PageHeader back={back} title={endpoint ? t.editTitle : t.addTitle} />
      <form
        className="panel"
        noValidate
        ref={element}
        onSubmit={form.onSubmit((values) => save.mutate(values), showErrors)}
      >
        <DestinationSection form={form} isNew={!endpoint} />
        <EventsSection form={form} />
        <AuthSection form={form} />
        <HeadersSection form={form} />
        <FlowSection form={form} />
        <CompatibilitySection form={form} />
        <Group className="form-footer" justify="flex-end" gap="xs">
          <ActionError error={isBesideFields ? null : save.error} />
          <Button variant="default" component={Link} to={back.to}>
            {cancel}
          </Button>
          <Button type="submit" loading={save.isPending}>
            {endpoint ? t.save : t.create}
          </Button>
        </Group>
      </form>
      {created && (
        <SecretDialog
          secret={created.secret}
          onClose={() => void navigate(`/endpoints/${created.id}`, { replace: true })}
        />
      )}
    </>
  );
}

function fieldErrors(error: Error, values: Values): Record<string, string> {
  const errors = (error instanceof ApiError && error.problem?.errors) || [];
  return Object.fromEntries(
    errors.flatMap(({ field, message }) => {
      const name = fieldFor(field, values);
      return name ? [[name, message]] : [];
    }),
  );
}
