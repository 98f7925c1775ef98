import type { GitSettings } from "./command.js";

/** A token, and the only server to which it may be sent. */
export interface GitCredentials {
  serverUrl: string;
  token: string;
}

/** What any git process that may talk to a remote needs. */
export function remoteSettings(credentials?: GitCredentials): GitSettings {
  // Git itself gives up on a stalled transfer.
  const patience = [
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", "60"],
  ] as const;
  if (!credentials?.token) return patience;
  const key = `http.${new URL(credentials.serverUrl).origin}/.extraheader`;
  const basic = Buffer.from(`x-access-token:${credentials.token}`).toString("base64");
  // The empty value drops a header that the checkout persisted: servers refuse two.
  return [...patience, [key, ""], [key, `AUTHORIZATION: basic ${basic}`]];
}
