// A certified OpenID Connect issuer with its defaults: its ID token has no address, and its own pages take any login.
import Provider from "oidc-provider";

const [port, callback] = process.argv.slice(2);

new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "jiwon", client_secret: "secret", redirect_uris: [callback] }],
  claims: { email: ["email", "email_verified"] },
  findAccount: (_, login) => ({
    accountId: login,
    claims: () => ({ sub: login, email: login, email_verified: !login.startsWith("unverified") }),
  }),
}).listen(port, "127.0.0.1");
