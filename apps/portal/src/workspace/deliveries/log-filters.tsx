import { Button, NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconAdjustmentsHorizontal, IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { optionsOf } from '../../components/options';
import { useFilters } from '../../components/pager';
import { TimeInput } from '../../components/time-input';
import { useCatalog, useEndpoints } from '../queries';
import { useWorkspaceText } from '../text';
import { useDeliveryText } from './text';

export const useLogFilters = () =>
  useFilters('eventId', 'status', 'type', 'endpointId', 'orderingKey', 'since', 'until');

export function LogFilters({ withEndpoint }: { withEndpoint: boolean }) {
  const t = { ...useWorkspaceText(), ...useDeliveryText() };
  const { values, set } = useLogFilters();
  const [showsMore, setShowsMore] = useState(Boolean(values.since ?? values.until ?? values.orderingKey));
  const search = useDebouncedCallback(set, { delay: 300, flushOnUnmount: false });
  const types = useCatalog().data ?? [];

  return (
    <>
      <div className="toolbar" role="search">
        <TextInput
          type="search"
          aria-label={t.search}
          placeholder={t.search}
          leftSection={<IconSearch size={16} />}
          defaultValue={values.eventId}
          onChange={({ currentTarget }) => search({ eventId: currentTarget.value.trim() })}
        />
        <Choice name="status" label={t.status} any={t.anyStatus} options={optionsOf(t.statuses)} />
        <Choice
          name="type"
          label={t.eventType}
          any={t.anyType}
          options={types.map(({ name }) => ({ value: name, label: name }))}
        />
        {withEndpoint && <EndpointChoice />}
        <Button
          variant="default"
          leftSection={<IconAdjustmentsHorizontal size={16} />}
          aria-expanded={showsMore}
          onClick={() => setShowsMore(!showsMore)}
        >
          {t.moreFilters}
        </Button>
      </div>
      {showsMore && (
        <div className="toolbar">
          <TextInput
            label={t.orderingKey}
            defaultValue={values.orderingKey}
            onChange={({ currentTarget }) => search({ orderingKey: currentTarget.value })}
          />
          <TimeInput label={t.since} initial={values.since} onChange={(since) => set({ since })} />
          <TimeInput label={t.until} initial={values.until} onChange={(until) => set({ until })} />
        </div>
      )}
    </>
  );
}

function EndpointChoice() {
  const options = useEndpoints().data?.map(({ id, url }) => ({ value: id, label: url })) ?? [];
  return (
    <Choice
      name="endpointId"
      label={useWorkspaceText().endpoint}
      any={useDeliveryText().anyEndpoint}
      options={options}
    />
  );
}

interface ChoiceProps {
  name: 'status' | 'type' | 'endpointId';
  label: string;
  any: string;
  options: { value: string; label: string }[];
}

function Choice({ name, label, any, options }: ChoiceProps) {
  const { values, set } = useLogFilters();
  const value = values[name] ?? '';
  const data = [{ value: '', label: any }, ...options];
  // A bookmark may name what has since been deleted.
  if (!data.some((option) => option.value === value)) data.push({ value, label: value });
  return (
    <NativeSelect
      aria-label={label}
      data={data}
      value={value}
      onChange={({ currentTarget }) => set({ [name]: currentTarget.value })}
    />
  );
}
