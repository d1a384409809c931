// The environment variables that say which server a provider talks to, and with what settings.
import { digest } from '../core/identity.js';
import { familyOf } from './families.js';

const SECRET = /KEY|TOKEN$|SECRET|PASSWORD|CREDENTIAL|EXPIRY/;
/** The prefixes of the variables that a provider reads, where they differ from the provider's name. */
const PREFIXES: Record<string, string> = {
  azureopenai: 'AZURE|OPENAI',
  azure: 'AZURE|OPENAI',
  bedrock: 'AWS_BEDROCK|AWS_ENDPOINT',
  google: 'GOOGLE|PALM|GEMINI',
  vertex: 'VERTEX|GOOGLE',
  kaggle: 'MODEL_PROXY',
};

const isSecretVariable = (name: string): boolean => SECRET.test(name);

/** Whether a variable is one that a provider's family reads, such as OPENAI_BASE_URL. */
export function choosesServer(id: string, variable: string): boolean {
  const [name = ''] = id.split(':');
  return new RegExp(`^(${PREFIXES[name] ?? name.replace(/\W/g, '_').toUpperCase()})_`).test(variable);
}

/**
 * A digest of those variables, as stored in a version 2 journal. Secrets are left out. The user's code could read any
 * variable, so for a custom provider the config's whole `env` counts.
 */
export function serverDigest(id: string, configEnv: object = {}, providerEnv: object = {}): string {
  const { cap, unknown } = familyOf(id);
  const isCustom = !cap || unknown;
  const counts = (variable: string): boolean =>
    choosesServer(id, variable) || (isCustom === true && (variable in configEnv || variable in providerEnv));
  const variables = Object.entries({ ...process.env, ...configEnv, ...providerEnv }).filter(
    ([variable]) => counts(variable) && !isSecretVariable(variable) && !variable.startsWith('PROMPTFOO_'),
  );
  return digest(variables.map(([variable, value]) => `${variable}=${value}`).sort());
}
