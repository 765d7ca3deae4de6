import { createTheme } from '@mantine/core';

/**
 * The content security policy forbids style elements. So colours are in theme.css, and these parts of
 * Mantine, which write such elements, are not used: AppShell, Grid, SimpleGrid, responsive style props,
 * `hiddenFrom`, `visibleFrom` and scroll locking.
 */
export const theme = createTheme({
  respectReducedMotion: true,
  cursorType: 'pointer',
  components: {
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'error', 'description'] } },
    Menu: { defaultProps: { position: 'bottom-end', shadow: 'md', withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { lockScroll: false, padding: 'lg', overlayProps: { backgroundOpacity: 0.45 } } },
  },
});
