// RFC 3986, appendix A. `%` counts as a plain character here, and its escapes are checked apart.
const PLAIN = "A-Za-z0-9._~!$&'()*+,;=\\-";
const SCHEME = /^[A-Za-z][A-Za-z0-9+.-]*:/;
const BROKEN_ESCAPE = /%(?![0-9A-Fa-f]{2})/;
const PATH_OR_QUERY = new RegExp(`^[${PLAIN}%:@/?]*$`);
const USER = new RegExp(`^[${PLAIN}%:]*$`);
const NAME = new RegExp(`^[${PLAIN}%]*$`);
const FUTURE_ADDRESS = new RegExp(`^[vV][0-9A-Fa-f]+\\.[${PLAIN}:]+$`);
const OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
const IPV4_TAIL = new RegExp(`:${OCTET}(?:\\.${OCTET}){3}$`);
const LONGEST_IPV6 = 45;

function isIpv6(text: string): boolean {
  if (text.length > LONGEST_IPV6) return false;
  const halves = text.replace(IPV4_TAIL, ":0:0").split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  if (!groups.every((group) => /^[0-9A-Fa-f]{1,4}$/.test(group))) return false;
  return halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
}

function cut(text: string, at: number): readonly [string, string] {
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at)];
}

function isAuthority(text: string): boolean {
  const hostStart = text.indexOf("@") + 1;
  if (hostStart > 0 && !USER.test(text.slice(0, hostStart - 1))) return false;
  const rest = text.slice(hostStart);
  const [host, port] = cut(rest, rest.indexOf(":", rest.indexOf("]") + 1));
  if (!/^(?::[0-9]*)?$/.test(port)) return false;
  if (!host.startsWith("[") || !host.endsWith("]")) return NAME.test(host);
  return isIpv6(host.slice(1, -1)) || FUTURE_ADDRESS.test(host.slice(1, -1));
}

export function hasScheme(text: string): boolean {
  return SCHEME.test(text);
}

export function isUri(text: string): boolean {
  if (!hasScheme(text) || BROKEN_ESCAPE.test(text)) return false;
  const [body, fragment] = cut(text.slice(text.indexOf(":") + 1), text.indexOf("#") - text.indexOf(":") - 1);
  if (!PATH_OR_QUERY.test(fragment.slice(1))) return false;
  if (!body.startsWith("//")) return PATH_OR_QUERY.test(body);
  const [authority, path] = cut(body.slice(2), body.slice(2).search(/[/?]/));
  return isAuthority(authority) && PATH_OR_QUERY.test(path);
}
