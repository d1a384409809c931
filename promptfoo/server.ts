import { digest } from '../core/identity.js';
import { familyOf } from './families.js';

const SECRET = /KEY|TOKEN$|SECRET|PASSWORD|CREDENTIAL|EXPIRY/;
/** The start of the variables that a provider reads, where that is not its own name. */
const PREFIXES: Record<string, string> = {
  azureopenai: 'AZURE|OPENAI',
  azure: 'AZURE|OPENAI',
  bedrock: 'AWS_BEDROCK|AWS_ENDPOINT',
  google: 'GOOGLE|PALM|GEMINI',
  vertex: 'VERTEX|GOOGLE',
  kaggle: 'MODEL_PROXY',
};

/**
 * A digest of the variables that say which server a provider talks to, and with what settings. Its keys are left out.
 * The user's own code could read any variable, so for it the config's whole `env` counts.
 */
export function serverDigest(id: string, configEnv: object = {}, providerEnv: object = {}): string {
  const [name = ''] = id.split(':');
  const { cap, unknown } = familyOf(id);
  const prefix = new RegExp(`^(${PREFIXES[name] ?? name.replace(/\W/g, '_').toUpperCase()})_`);
  const counts = (variable: string): boolean =>
    cap && !unknown ? prefix.test(variable) : prefix.test(variable) || variable in configEnv || variable in providerEnv;
  const variables = Object.entries({ ...process.env, ...providerEnv }).filter(
    ([variable]) => counts(variable) && !SECRET.test(variable) && !variable.startsWith('PROMPTFOO_'),
  );
  return digest(variables.map(([variable, value]) => `${variable}=${value}`).sort());
}
