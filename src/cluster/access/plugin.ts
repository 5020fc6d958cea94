import { parseDocuments } from '../../input/documents.ts';
import { record, text, time } from '../../kubernetes/fields.ts';
import { Redactor } from '../../text/redactor.ts';
import { shortened } from '../../text/words.ts';
import { ClusterError } from '../errors.ts';
import { bearer, type Credential, type Plugin } from './login.ts';

export interface LoginOptions {
  /** Gets what a login plugin writes for the user, such as an address to open. */
  onPrompt?: (text: string) => void;
  /**
   * Whether a login plugin gets our standard input. Where it does not, it may still open the terminal itself, as under
   * kubectl. If this is left out, as by an editor, it is cut off from the terminal.
   */
  interactive?: boolean;
}

export interface Issued extends Credential {
  expiresAt: number;
}

const mostOutput = 1024 * 1024;

const failure = ({ command }: Plugin, problem: string) =>
  new ClusterError(`The login plugin "${command}" ${problem}`, { rejected: true });

function parse(plugin: Plugin, output: string): Issued {
  try {
    const { apiVersion, status } = record(parseDocuments(output, 'output')[0]);
    const { token, clientCertificateData, clientKeyData, expirationTimestamp } = record(status);
    const [cert, key] = [text(clientCertificateData) || undefined, text(clientKeyData) || undefined];
    if (apiVersion === plugin.apiVersion && (token || (cert && key))) {
      return {
        authorization: token ? bearer(text(token)) : undefined,
        cert,
        key,
        expiresAt: time(expirationTimestamp) || Infinity,
      };
    }
  } catch {
    // The parser's message would quote the output, which may hold a token.
  }
  throw failure(plugin, `did not print an ExecCredential of ${plugin.apiVersion} with a token or a certificate`);
}

/** Runs an exec plugin once. Aborting ends it and whatever it started. */
export async function runPlugin(plugin: Plugin, options: LoginOptions, signal: AbortSignal): Promise<Issued> {
  const { StartError, startProgram } = await import('../../programs/start.ts');
  const { hasTerminal, killFamily } = await import('../../programs/processes.ts');
  const { command, args, apiVersion, cluster, interactiveMode, installHint } = plugin;
  const interactive = options.interactive === true && interactiveMode !== 'Never';
  if (interactiveMode === 'Always' && !interactive)
    throw failure(plugin, 'needs a terminal (interactiveMode: Always). Run kubeready in one');
  signal.throwIfAborted();
  const info = JSON.stringify({ kind: 'ExecCredential', apiVersion, spec: { interactive, cluster } });
  const env: NodeJS.ProcessEnv = { ...process.env, ...plugin.env, KUBERNETES_EXEC_INFO: info };
  // A group of its own lets us end a script's children too, but would cut it off from the terminal.
  const keepsTerminal = options.interactive !== undefined && hasTerminal();
  const detached = !keepsTerminal && process.platform !== 'win32';
  const child = await startProgram(command, args, {
    env,
    detached,
    windowsHide: true,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
  }).catch((error: unknown) => {
    if (!(error instanceof StartError)) throw error;
    throw failure(plugin, error.isMissing ? `${error.message}. ${installHint}` : error.message);
  });
  const [stdout, stderr] = [child.stdout!, child.stderr!];
  const stop = () => killFamily(child, detached);
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  process.once('exit', stop);

  let [output, said] = ['', ''];
  stdout.setEncoding('utf8').on('data', (chunk: string) => {
    if ((output += chunk).length <= mostOutput) return;
    stdout.destroy();
    stop();
  });
  stderr.setEncoding('utf8').on('data', (chunk: string) => {
    said = (said + chunk).slice(-2000);
    options.onPrompt?.(chunk);
  });
  let lingering: NodeJS.Timeout | undefined;
  try {
    const code = await new Promise<number | null>((resolve, reject) => {
      child.on('error', reject).on('close', resolve);
      // A browser that the plugin opened keeps the pipes open after it.
      child.on('exit', (exitCode) => (lingering = setTimeout(resolve, 200, exitCode)));
    });
    if (code === 0) return parse(plugin, output);
    const lastLine = new Redactor().redact(said).trim().split('\n').at(-1);
    throw failure(
      plugin,
      `${code === null ? 'was killed' : `failed with exit code ${code}`}${lastLine && `: ${shortened(lastLine, 300)}`}`,
    );
  } finally {
    clearTimeout(lingering);
    signal.removeEventListener('abort', stop);
    process.off('exit', stop);
    stdout.destroy();
    stderr.destroy();
  }
}
