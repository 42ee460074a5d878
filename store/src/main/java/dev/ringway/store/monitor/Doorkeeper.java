package dev.ringway.store.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.http.HttpEndpoint.Page;
import dev.ringway.net.http.Site;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Lets those see a node's pages who could read its keys. */
final class Doorkeeper implements Site.Guard {
    private static final String SCHEME = "Basic ";

    private final List<String> passwords;
    private final String ownHost;

    Doorkeeper(List<String> passwords, String ownHost) {
        this.passwords = passwords;
        this.ownHost = ownHost;
    }

    @Override
    public Optional<Page> refusal(HttpHeaders headers) {
        if (passwords.isEmpty()) {
            return isLocal(headers.get(HttpHeaderNames.HOST, ownHost))
                    ? Optional.empty()
                    : Optional.of(Page.text(403, "a store without a password answers only as localhost or by address"));
        }
        byte[] given = password(headers.get(HttpHeaderNames.AUTHORIZATION, ""));
        boolean admitted = false;
        for (String known : passwords) {
            admitted |= MessageDigest.isEqual(given, known.getBytes(UTF_8));
        }
        return admitted
                ? Optional.empty()
                : Optional.of(Page.text(401, "give the store's password, with any user name"));
    }

    // Any web site can point its own name at loopback, and so have a visitor's browser read the page for it.
    private boolean isLocal(String authority) {
        String host = authority.replaceFirst(":\\d+$", "");
        return host.equalsIgnoreCase("localhost")
                || host.equalsIgnoreCase(ownHost)
                || NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host);
    }

    private static byte[] password(String authorization) {
        if (!authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return new byte[0];
        }
        try {
            String login = new String(
                    Base64.getDecoder()
                            .decode(authorization.substring(SCHEME.length()).strip()),
                    UTF_8);
            return login.substring(login.indexOf(':') + 1).getBytes(UTF_8);
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }
}
