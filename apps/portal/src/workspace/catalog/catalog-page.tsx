import { Stack, Text } from '@mantine/core';
import { IconBook2, IconChevronDown, IconSearchOff } from '@tabler/icons-react';
import { CodeBlock } from '../../components/code-block';
import { useFilters } from '../../components/filters';
import { PageHeader, Panel } from '../../components/page';
import { EmptyState, Loaded } from '../../components/states';
import { useCatalog } from '../queries';
import { useTypeSearch } from './search';
import { useCatalogText } from './text';

export function CatalogPage() {
  const t = useCatalogText();
  const search = useTypeSearch();
  const { values, set } = useFilters('type');
  return (
    <>
      <PageHeader title={t.title} description={t.intro} />
      <Panel flush>
        <div className="toolbar">{search.field}</div>
        <Loaded query={useCatalog()}>
          {(types) => {
            if (types.length === 0) return <EmptyState icon={IconBook2} title={t.none} text={t.noneText} />;
            const found = types.filter(search.matches);
            if (found.length === 0) return <EmptyState icon={IconSearchOff} title={t.noMatch} />;
            return found.map(({ name, description, example, schema }) => {
              const isOpen = name === values.type;
              return (
                <details key={name} className="disclosure catalog-entry" open={isOpen}>
                  <summary
                    onClick={(event) => {
                      event.preventDefault();
                      set({ type: isOpen ? null : name });
                    }}
                  >
                    <Text span flex={1} size="sm">
                      <strong className="mono">{name}</strong>
                      <Text span display="block" size="sm" c="dimmed">
                        {description}
                      </Text>
                    </Text>
                    <IconChevronDown size={16} aria-hidden />
                  </summary>
                  {isOpen && (
                    <Stack gap="sm">
                      <CodeBlock label={t.example} text={example} />
                      {schema && <CodeBlock label={t.schema} text={schema} />}
                    </Stack>
                  )}
                </details>
              );
            });
          }}
        </Loaded>
      </Panel>
    </>
  );
}
