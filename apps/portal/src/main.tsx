import '@mantine/core/styles.css';
import './styles/theme.css';
import './styles/layout.css';
import './styles/components.css';
import './styles/data-table.css';
import './styles/workspace.css';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { PORTAL_PATH } from './api/addresses';
import { queryClient } from './api/query-client';
import { takeTokenFromAddress } from './session/token';
import { App } from './shell/app';
import { theme } from './styles/theme';

takeTokenFromAddress();
// A link that is pasted over the open page changes only the fragment, and loads nothing by itself.
addEventListener('hashchange', takeTokenFromAddress);

createRoot(document.getElementById('root')!).render(
  <MantineProvider theme={theme} defaultColorScheme="auto" withCssVariables={false} withGlobalClasses={false}>
    <QueryClientProvider client={queryClient}>
      <BrowserRouter basename={PORTAL_PATH}>
        <App />
      </BrowserRouter>
    </QueryClientProvider>
  </MantineProvider>,
);
