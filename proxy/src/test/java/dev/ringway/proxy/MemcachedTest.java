package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.net.memcache.TextReplyScanner;
import dev.ringway.net.memcache.TextRequestScanner;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.testing.Fuzz;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MemcachedTest {
    // @ is any key, # a digit, and ; the end of a line.
    private static final List<String> COMMANDS = List.of("""
            set @ # 0 2;##;|set @ 0 0 1 noreply;#;|add @ 0 900 1;#;|replace @ 0 0 0;;|append @ 0 0 1;#;|get @;\
            |prepend @ 0 0 1 noreply;#;|get @ @ @ @ @ @;|get  @ ;|gat 900 @ @ @;|delete @;|delete @ 0 noreply;|incr @ #;\
            |decr @ # noreply;|incr @ x;|touch @ 900;|cas @ 0 0 1 99999999;#;|mg @ v k f O#;|mg @ v q;|mg @ s T900;\
            |ms @ 1 F#;#;|ms @ 2 q MA;##;|md @ k;|md @ q;|ma @ v N900 J#;|ms YSBi 1 b;#;|mg YSBi b v k;|mg @ X;|bogus;\
            |get;|verbosity 0;""".split("\\|", -1));

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<Server> servers = rig.servers(3, Server::memcached);

    @Test
    void memccapablePassesWhole() {
        Rig.Running proxy = rig.proxy(Rig.list(servers));
        assertThat(Program.run(rig.folder(), "memccapable", "-a", "-t", "60", "-h", "127.0.0.1", "-p", "" + proxy.port))
                .contains("All tests passed");
    }

    @Test
    void aRandomPipelineGetsTheBytesThatOneServerWouldGive() {
        RespClient ours = rig.proxy(Rig.list(servers)).client();
        RespClient real = rig.client(rig.own(Server.memcached()));
        Random random = new Random(1);
        for (int batch = 0; batch < 300; batch++) {
            StringBuilder requests = new StringBuilder();
            for (int i = 0; i < 10; i++) {
                requests.append(request(COMMANDS.get(random.nextInt(COMMANDS.size())), random));
            }
            assertThat(exchange(ours, requests.toString()))
                    .as(requests.toString())
                    .isEqualTo(exchange(real, requests.toString()));
        }
    }

    private static String request(String form, Random random) {
        return Pattern.compile("[@#]")
                .matcher(form.replace(";", "\r\n"))
                .replaceAll(hole -> hole.group().equals("@") ? random.nextInt(20) + "key" : "" + random.nextInt(10));
    }

    private static List<String> exchange(RespClient client, String requests) {
        client.write(requests + "mn\r\n");
        return Stream.generate(client::readLine)
                .takeWhile(line -> !line.equals("MN"))
                .toList();
    }

    @Test
    void whateverTheScannerLetsThroughGetsExactlyOneReply() {
        RespClient server = rig.client(servers.get(0));
        Random random = new Random(1);
        List<byte[]> samples = new ArrayList<>(
                COMMANDS.stream().map(form -> Bytes.of(request(form, random))).toList());
        samples.add(Bytes.of("set k 0 0 10\r\nversion\r\nx\r\nms k 10 T1 c k q\r\nversion\r\nx\r\n"));
        Fuzz.run(samples, 30_000, input -> {
            List<String> whole = scan(input, input.length);
            assertThat(scan(input, 1)).isEqualTo(whole);
            for (String request : whole) {
                server.write(request + "mn\r\n");
                StringBuilder reply = new StringBuilder();
                for (String line = server.readLine(); !line.equals("MN"); line = server.readLine()) {
                    reply.append(line).append("\r\n");
                    // Data may hold any bytes, so it is read by its length.
                    if (line.matches("(?s)VA(LUE)? .*")) {
                        reply.append(
                                server.read(Integer.parseInt(line.split(" ", -1)[line.startsWith("VA ") ? 1 : 3]) + 2));
                    }
                }
                assertThat(reply.toString()).isNotEqualTo("ERROR\r\n");
                assertThat(new TextReplyScanner().scan(Bytes.of(reply.toString()), 0, reply.length()))
                        .as(request + " gave " + reply)
                        .isEqualTo(reply.length());
            }
        });
    }

    private static List<String> scan(byte[] input, int step) {
        List<String> sent = new ArrayList<>();
        TextRequestScanner scanner = new TextRequestScanner();
        try {
            for (int from = 0, to = 0; to < input.length; ) {
                to = Math.min(input.length, to + step);
                for (int end; from < to && (end = scanner.scan(input, from, to, 1000)) >= 0; from = end) {
                    if (scanner.request().fault() == null
                            && scanner.request().verb().firstKey() > 0) {
                        Bytes tidy = new Bytes();
                        scanner.request().addTo(tidy, null);
                        assertThat(scanner.request().isVerbatim())
                                .isEqualTo(tidy.toString().equals(Bytes.text(input, from, end)));
                        sent.add(tidy.toString());
                    }
                }
            }
        } catch (ProtocolException e) {
            assertThat(e.getMessage()).contains("_ERROR ");
        }
        return sent;
    }

    @Test
    void anyReplyEndsInOnePlaceHoweverItIsCut() {
        List<byte[]> samples = Stream.of(
                        "VALUE a 0 3 9\r\nEND\r\nVALUE b 0 0\r\n\r\nEND\r\n", "VA 2 t1\r\nab\r\n", "HD\r\n")
                .map(Bytes::of)
                .toList();
        Fuzz.run(samples, 20_000, input -> assertThat(endOfReply(input, 1)).isEqualTo(endOfReply(input, input.length)));
    }

    private static int endOfReply(byte[] input, int step) {
        TextReplyScanner scanner = new TextReplyScanner();
        int end = -1;
        try {
            for (int to = step; to <= input.length && to > 0 && end < 0; to += step) {
                end = scanner.scan(input, 0, to);
            }
            return end;
        } catch (ProtocolException e) {
            return -2;
        }
    }

    @Test
    void theDataOfABadRequestIsNeverRun() {
        RespClient client = rig.proxy(Rig.list(servers)).client();
        Protocol.MEMCACHED.set(client, "kept", "v");
        String data = " 11\r\ndelete kept\r\n";
        assertThat(exchange(client, "set " + "k".repeat(251) + " 0 0" + data + "set k x 0" + data))
                .containsExactly("CLIENT_ERROR bad command line format", "CLIENT_ERROR bad command line format");
        assertThat(exchange(client, "set big 0 0 2000000\r\n" + "x".repeat(2_000_000) + "\r\nget kept\r\n"))
                .containsExactly("SERVER_ERROR object too large for cache", "VALUE kept 0 1", "v", "END");
        client.write("set huge 0 0 2000000000\r\n");
        assertThat(client.readToEnd()).isEqualTo("SERVER_ERROR object too large for cache\r\n");
    }

    @Test
    void aClientLogsInAsWithMemcached() {
        RespClient client =
                rig.proxy("client_auth: secret\n" + Rig.list(servers)).client();
        client.write("get a\r\nset x 0 0 4\r\nme x\r\nset x 0 0 9\r\nme secret\r\nget x\r\nquit\r\n");
        assertThat(client.readToEnd().lines())
                .containsExactly(
                        "CLIENT_ERROR unauthenticated", "CLIENT_ERROR authentication failure", "STORED", "END");
    }
}
