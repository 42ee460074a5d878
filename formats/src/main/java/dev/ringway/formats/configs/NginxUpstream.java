package dev.ringway.formats.configs;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.placement.Node;
import dev.ringway.placement.Scheme;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An {@code upstream} block, alone or anywhere in an nginx config. */
record NginxUpstream(Directive opening, List<Directive> directives) implements Pool {
    private static final Pattern TOKEN = Pattern.compile("(?s)\\s++|#[^\\n]*+|(?<mark>[;{}])"
            + "|(?<quoted>\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+')"
            + "|(?<bare>(?:\\$\\{|\\\\.|[^\\s;{])++)");
    private static final Set<String> HARMLESS = Set.of(
            "zone",
            "keepalive",
            "keepalive_requests",
            "keepalive_time",
            "keepalive_timeout",
            "resolver",
            "resolver_timeout",
            "ntlm",
            "queue");

    static List<NginxUpstream> parse(TextFile file) {
        List<NginxUpstream> upstreams = new ArrayList<>();
        NginxUpstream open = null;
        List<String> words = new ArrayList<>();
        int line = 1;
        int firstLine = 1;
        for (Matcher token = TOKEN.matcher(file.text()); token.find(); ) {
            String mark = token.group("mark");
            firstLine = words.isEmpty() ? line : firstLine;
            line += (int) token.group().chars().filter(c -> c == '\n').count();
            if (token.group("quoted") != null) {
                words.add(token.group().substring(1, token.group().length() - 1));
            } else if (token.group("bare") != null) {
                words.add(token.group());
            } else if (mark != null) {
                Directive directive = new Directive(file, firstLine, List.copyOf(words));
                if (open == null) {
                    boolean opens = mark.equals("{") && directive.keyword().equals("upstream");
                    open = opens ? new NginxUpstream(directive, new ArrayList<>()) : null;
                } else if (!mark.equals("}")) {
                    open.directives.add(directive);
                } else if (words.isEmpty()) {
                    upstreams.add(open);
                    open = null;
                } else {
                    throw directive.error("a semicolon is missing");
                }
                words.clear();
            }
        }
        if (open != null) {
            throw open.opening.error("the upstream block is not closed");
        }
        if (upstreams.isEmpty()) {
            throw file.error(
                    1, "this nginx config has no upstream block; nginx -T prints it with all that it includes");
        }
        return upstreams;
    }

    @Override
    public String name() {
        return opening.word(1);
    }

    @Override
    public boolean isHashed() {
        return directives.stream().anyMatch(directive -> directive.keyword().equals("hash"));
    }

    @Override
    public Scheme read(NodeList nodes) {
        List<String> down = new ArrayList<>();
        for (Directive directive : directives) {
            if (directive.keyword().equals("server")) {
                readServer(directive, nodes, down);
            } else if (directive.keyword().equals("hash")) {
                if (!directive.from(2).equals(List.of("consistent"))) {
                    throw directive.error(
                            "'hash' without 'consistent' places keys otherwise, and Ringway does not model it");
                }
            } else if (!HARMLESS.contains(directive.keyword())) {
                throw directive.notModelled(directive.keyword());
            }
        }
        if (!isHashed()) {
            throw opening.error("the upstream has no 'hash KEY consistent', so a key has no fixed server");
        }
        return Scheme.of("nginx").with("down", String.join(",", down));
    }

    private static void readServer(Directive server, NodeList nodes, List<String> down) {
        int weight = 1;
        boolean backup = false;
        for (String parameter : server.from(2)) {
            String[] parts = (parameter + "=").split("=", -1);
            switch (parts[0]) {
                case "weight" -> weight = server.number("weight", parts[1], 1, 1_000_000_000);
                case "down" -> down.add(server.word(1));
                case "backup" -> backup = true;
                case "max_conns" ->
                    nodes.warn(server.line(), "at max_conns, nginx sends this server's keys on to the next");
                case "max_fails", "fail_timeout" -> {}
                default -> throw server.notModelled(parts[0]);
            }
        }
        int effective = backup ? 0 : weight;
        nodes.add(server.line(), () -> Node.of(server.word(1)).withWeight(effective));
    }
}
