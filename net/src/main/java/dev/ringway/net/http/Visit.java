package dev.ringway.net.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.frontend.Passwords;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A request for a page: its parameters, and what it shows of who asks. */
public final class Visit {
    private static final String SCHEME = "Basic ";

    private final Map<String, List<String>> query;
    private final HttpHeaders headers;
    private final SocketAddress peer;

    Visit(Map<String, List<String>> query, HttpHeaders headers, SocketAddress peer) {
        this.query = query;
        this.headers = headers;
        this.peer = peer;
    }

    /** Returns the first value of a parameter of the query. */
    public Optional<String> parameter(String name) {
        return query.getOrDefault(name, List.of()).stream().findFirst();
    }

    /** Returns whether it gives one of these passwords by basic authentication, under any user name. */
    public boolean knows(List<String> passwords) {
        return !passwords.isEmpty()
                && password().filter(given -> Passwords.admit(passwords, given)).isPresent();
    }

    public boolean givesPassword() {
        return password().isPresent();
    }

    private Optional<byte[]> password() {
        String authorization = headers.get(HttpHeaderNames.AUTHORIZATION, "");
        if (!authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Optional.empty();
        }
        try {
            String encoded = authorization.substring(SCHEME.length()).strip();
            String login = new String(Base64.getDecoder().decode(encoded), UTF_8);
            return Optional.of(login.substring(login.indexOf(':') + 1).getBytes(UTF_8));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /**
     * Returns whether it calls this server localhost, {@code ownHost} or an IP address. Any web site can point its own
     * name at loopback, and so have a visitor's browser read the page for it.
     */
    public boolean namesThisHost(String ownHost) {
        String host = headers.get(HttpHeaderNames.HOST, ownHost).replaceFirst(":\\d+$", "");
        return host.equalsIgnoreCase("localhost")
                || host.equalsIgnoreCase(ownHost)
                || NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host);
    }

    /** Returns whether it comes over loopback or a Unix socket, and not from a reverse proxy that says it forwards. */
    public boolean isFromThisMachine() {
        return (!(peer instanceof InetSocketAddress inet) || inet.getAddress().isLoopbackAddress())
                && !headers.contains("forwarded")
                && !headers.contains("x-forwarded-for");
    }
}
