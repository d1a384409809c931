import type { HostProvider } from './host-suite.js';

interface PythonProvider {
  shutdown?(): Promise<void>;
  initializationPromise?: unknown;
}

const patched = new WeakSet<object>();

/**
 * promptfoo 0.121 stops a Python provider's workers at the end of each `evaluate()`, and the provider then fails every
 * call. After this, it starts them again at its next call.
 */
export function makeRestartable(given: HostProvider): void {
  const provider = given as PythonProvider;
  const shutdown = provider.shutdown?.bind(provider);
  if (!shutdown || !('initializationPromise' in provider) || patched.has(provider)) return;
  patched.add(provider);
  provider.shutdown = async () => {
    await shutdown();
    provider.initializationPromise = null;
  };
}
