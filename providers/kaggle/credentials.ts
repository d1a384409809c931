import { InputError } from '../../core/input-error.js';
import type { Environment } from '../../core/io/proxy.js';
import { webAddress } from '../../core/io/request.js';

export interface Credentials {
  endpoint: URL;
  token: string;
}

export const MODEL_NAMES =
  'Name it as vendor/model. "kaggle b init" lists them in .env as LLMS_AVAILABLE, and "kaggle b t models" prints them without their vendor.';
export const RENEW = 'Run "kaggle b auth -y", then run the eval again.';

/** What `kaggle b auth` writes to .env, which promptfoo loads. */
export function credentials(environment: Environment): Credentials {
  const [base, token, expiry = ''] = ['URL', 'API_KEY', 'EXPIRY_TIME'].map((name) =>
    environment[`MODEL_PROXY_${name}`]?.trim(),
  );
  if (!base || !token) {
    throw new InputError(
      'MODEL_PROXY_URL and MODEL_PROXY_API_KEY are not both set. Run "kaggle b auth -y" in this folder to write them to .env.',
    );
  }
  // The CLI can append a Z to a time that already has an offset. A time with neither is UTC.
  const time = expiry.replace(/Z$/, '');
  if (Date.parse(/[+-]\d\d:\d\d$/.test(time) ? time : `${time}Z`) < Date.now()) {
    throw new InputError(`The Kaggle token expired at ${expiry}. ${RENEW}`);
  }
  const root = base.replace(/\/+$/, '').replace(/\/(openapi|genai)$/, '');
  return { endpoint: webAddress(`${root}/openapi/chat/completions`, 'MODEL_PROXY_URL'), token };
}
