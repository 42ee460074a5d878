package dev.ringway.formats.configs.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.compat.Profiles;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.servers.Servers;
import dev.ringway.formats.servers.ServersFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded chance, and the ways to ask a real server where keys go. {@code -Dlive.seed} picks other configurations. */
final class Live {
    private static final int[] CHARACTERS =
            "abcdefgh0123456789:/_{}{}$éßю語🔑".codePoints().toArray();
    private static final int PATIENCE_MILLIS = 90_000;
    private static final Pattern OWNER_HEADER = Pattern.compile("(?i)x-owner: (\\S+)");

    final long seed = Long.getLong("live.seed", 1);
    final Random random = new Random(seed);

    List<String> keys() {
        return Stream.generate(() -> random.ints(1 + random.nextInt(40), 0, CHARACTERS.length)
                        .mapToObj(i -> Character.toString(CHARACTERS[i]))
                        .collect(Collectors.joining()))
                .limit(200)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Returns at least two of the items, in any order. */
    List<String> someOf(List<String> items) {
        List<String> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, 2 + random.nextInt(items.size() - 1));
    }

    /** Asserts that Ringway, given the text that the server was given, names the owners that the server did. */
    void assertOwners(String config, String pool, List<String> keys, Function<Node, String> part, List<String> real) {
        Servers servers = ServersFile.parse(new TextFile("config", config), Optional.of(pool));
        Placement placement = Profiles.of(servers.scheme().orElseThrow(), servers.topology());
        assertThat(placement.owners(keys).stream().map(part))
                .as("seed %d, pool %s of%n%s", seed, pool, config)
                .containsExactlyElementsOf(real);
    }

    /** Sends a GET for each key, and returns what {@code answer} finds in each reply. */
    static List<String> askRedis(int port, List<String> keys, Pattern answer) throws IOException {
        return ask(
                port,
                keys.stream()
                                .map(key -> "*2\r\n$3\r\nGET\r\n$" + key.getBytes(UTF_8).length + "\r\n" + key + "\r\n")
                                .collect(Collectors.joining())
                        + "*1\r\n$4\r\nQUIT\r\n",
                answer);
    }

    /** Sends each key in the header X-Key, and returns the header X-Owner of each response. */
    static List<String> askHttp(int port, String path, List<String> keys) throws IOException {
        String start = "GET /" + path + " HTTP/1.1\r\nHost: test\r\nX-Key: ";
        return ask(port, start + String.join("\r\n\r\n" + start, keys) + "\r\nConnection: close\r\n\r\n", OWNER_HEADER);
    }

    private static List<String> ask(int port, String requests, Pattern answer) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.getOutputStream().write(requests.getBytes(UTF_8));
            return answer.matcher(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .results()
                    .map(found -> String.valueOf(found.group(1)))
                    .toList();
        }
    }
}
