package dev.ringway.formats.configs;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.configs.HaproxySections.Line;
import dev.ringway.formats.configs.HaproxySections.Section;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.placement.Node;
import dev.ringway.placement.Scheme;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A {@code backend} or {@code listen} section of haproxy.cfg. */
record HaproxyBackend(Section section) implements Pool {
    private static final String AUTOMATIC_ID = "auto";
    private static final Set<String> HASHING = Set.of("uri", "url_param", "hdr", "rdp-cookie", "hash");
    private static final Set<String> NOT_MODELLED = Set.of("server-template", "use-server", "stick", "cookie");
    private static final Set<String> MODELLED = Set.of(
            "defaults",
            "backend",
            "listen",
            "server",
            "default-server",
            "balance",
            "hash-type",
            "hash-balance-factor",
            "hash-preserve-affinity");

    /** What a server line says about placement, or a {@code default-server} line for those after it. */
    private record Server(int weight, String id, boolean disabled, boolean backup) {
        Server with(Directive line, int first) {
            int nextWeight = weight;
            String nextId = id;
            boolean nextDisabled = disabled;
            boolean nextBackup = backup;
            for (int at = first; at < line.words().size(); at++) {
                switch (line.word(at)) {
                    case "weight" -> nextWeight = line.number("weight", line.word(++at), 0, 256);
                    case "id" -> nextId = Integer.toString(line.number("id", line.word(++at), 1, Integer.MAX_VALUE));
                    case "disabled", "enabled" -> nextDisabled = line.word(at).equals("disabled");
                    case "backup", "no-backup" -> nextBackup = line.word(at).equals("backup");
                    case "hash-key" -> {
                        if (!line.word(++at).equals("id")) {
                            throw line.notModelled("hash-key");
                        }
                    }
                    // Their values are free text, and could read like one of the above.
                    case "cookie", "track", "resolvers", "agent-send", "namespace", "interface", "guid", "crt" -> at++;
                    default -> {}
                }
            }
            return new Server(nextWeight, nextId, nextDisabled, nextBackup);
        }
    }

    static List<HaproxyBackend> parse(TextFile file) {
        List<Section> sections = HaproxySections.backends(file);
        if (sections.isEmpty()) {
            throw file.error(1, "this HAProxy config has no backend");
        }
        return sections.stream().map(HaproxyBackend::new).toList();
    }

    @Override
    public String name() {
        return section.heading().word(1);
    }

    @Override
    public boolean isHashed() {
        return last("server").or(() -> last("server-template")).isPresent()
                && last("balance")
                        .map(HaproxyBackend::algorithm)
                        .filter(name -> HASHING.contains(name) || name.equals("source"))
                        .isPresent();
    }

    @Override
    public Scheme read(NodeList nodes) {
        refuseWhatIsNotModelled();
        checkBalance(nodes);
        Scheme scheme = hashType();
        Server defaults = new Server(1, AUTOMATIC_ID, false, false);
        List<String> ids = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Line line : section.lines()) {
            Directive directive = line.directive();
            if (directive.keyword().equals("default-server")) {
                defaults = defaults.with(directive, 1);
            } else if (directive.keyword().equals("server")) {
                Server server = defaults.with(directive, 3);
                if (!server.id.equals(AUTOMATIC_ID) && !taken.add(server.id)) {
                    throw directive.error("an earlier server has the id " + server.id);
                }
                ids.add(server.id);
                // A server that takes no traffic still uses up its position.
                nodes.add(
                        directive.line(),
                        () -> Node.of(directive.word(1))
                                .withAddress(directive.word(2))
                                .withWeight(server.disabled || server.backup ? 0 : server.weight));
            }
        }
        section.lines().stream()
                .map(Line::directive)
                .filter(line -> line.words().contains("agent-check")
                        || (line.keyword().equals("load-server-state-from-file")
                                && !line.word(1).equals("none")))
                .findFirst()
                .ifPresent(
                        line -> nodes.warn(line.line(), "this lets the running weights differ from those in the file"));
        return scheme.with("ids", ids.stream().allMatch(AUTOMATIC_ID::equals) ? "" : String.join(",", ids));
    }

    private void refuseWhatIsNotModelled() {
        for (Line line : section.lines()) {
            Directive directive = line.directive();
            if (NOT_MODELLED.contains(directive.keyword())) {
                throw directive.notModelled(directive.keyword());
            }
            if (line.conditional() && MODELLED.contains(directive.keyword())) {
                throw directive.notModelled(".if");
            }
        }
        refuseUnless("hash-balance-factor", "0");
        refuseUnless("hash-preserve-affinity", "always");
    }

    private void refuseUnless(String keyword, String harmless) {
        last(keyword).filter(line -> !line.word(1).equals(harmless)).ifPresent(line -> {
            throw line.notModelled(keyword);
        });
    }

    private void checkBalance(NodeList nodes) {
        Directive balance = last("balance")
                .orElseThrow(
                        () -> section.heading().error("the backend has no 'balance', so a key has no fixed server"));
        if (!HASHING.contains(algorithm(balance))) {
            throw balance.notModelled("balance " + algorithm(balance));
        }
        for (String modifier : List.of("len", "depth", "use_domain_only")) {
            if (balance.from(algorithm(balance).equals("url_param") ? 3 : 2).contains(modifier)) {
                throw balance.notModelled(modifier);
            }
        }
        if (algorithm(balance).equals("uri") && !balance.words().contains("whole")) {
            nodes.warn(balance.line(), "HAProxy hashes a URI only up to its question mark; give keys without a query");
        }
    }

    private Scheme hashType() {
        Directive type = last("hash-type")
                .orElseThrow(
                        () -> section.heading()
                                .error(
                                        "without 'hash-type consistent' the backend is map-based, which Ringway does not model"));
        if (!type.word(1).equals("consistent")) {
            throw type.notModelled("hash-type " + type.word(1));
        }
        boolean named = !type.word(2).isEmpty();
        if (named && !Set.of("sdbm", "djb2", "wt6", "crc32").contains(type.word(2))) {
            throw type.notModelled("hash-type consistent " + type.word(2));
        }
        if (!type.from(3).isEmpty() && !type.from(3).equals(List.of("avalanche"))) {
            throw type.error("only 'avalanche' may follow the hash function");
        }
        return Scheme.of("haproxy")
                .with("hash", named ? type.word(2) : "sdbm")
                .with("avalanche", !named || !type.from(3).isEmpty());
    }

    private static String algorithm(Directive balance) {
        return balance.word(1).isEmpty() ? "roundrobin" : balance.word(1).split("\\(", -1)[0];
    }

    private Optional<Directive> last(String keyword) {
        return section.lines().stream()
                .map(Line::directive)
                .filter(directive -> directive.keyword().equals(keyword))
                .reduce((earlier, later) -> later);
    }
}
