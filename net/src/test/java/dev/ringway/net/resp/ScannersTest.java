package dev.ringway.net.resp;

import static dev.ringway.testing.RespClient.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Commands;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.testing.Fuzz;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScannersTest {
    private static final List<String> REPLIES = List.of(
            "+OK\r\n",
            "$-1\r\n",
            "*-1\r\n",
            "$4\r\na\r\nb\r\n",
            "*3\r\n:1\r\n*0\r\n*1\r\n$0\r\n\r\n",
            "%2\r\n+a\r\n,1.5\r\n#t\r\n~1\r\n_\r\n",
            "|1\r\n+ttl\r\n:3\r\n=6\r\ntxt:hi\r\n");

    @Test
    void inlineCommandsHaveQuotesAndEscapes() {
        assertThat(requests(Bytes.of("set  \"a b\\x41\\n\" 'c\\'\\n' \"\"\r\n\r\nPING\n"), 1))
                .containsExactly(List.of("set", "a bA\n", "c'\\n", ""), List.of(), List.of("PING"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*1\r\n$03\r\nGET\r\n",
                "*1\r\n$-1\r\n",
                "*1\r\n$-0\r\n\r\n",
                "*1\r\n$\r\n\r\n",
                "*+1\r\n",
                "*1\n",
                "*1\r\n:1\r\n",
                "*1\r\n$1\r\nab\r\n",
                "*99999999999",
                "*3000000\r\n",
                "*1\r\n$1000001\r\n",
                "get \"a\r\n",
                "get 'a'b\r\n"
            })
    void aBadOrOversizedRequestIsRefusedWithoutWaitingForMore(String text) {
        assertThatThrownBy(() -> new RequestScanner().scan(Bytes.of(text), 0, text.length(), 1_000_000))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void anyBytesGiveTheSameRequestsHoweverTheyAreCut() {
        List<byte[]> samples = Stream.of(
                        frame("SET", "key", "a\r\nb") + frame("GET", ""),
                        "get \"a\\x41\" 'b'\r\n*0\r\n*-1\r\n",
                        frame("EVAL", "x", 2, "a", "b") + frame("XREAD", "STREAMS", "a", 0),
                        "SORT a BY b STORE c\r\nZUNIONSTORE d 2 a b\r\nMSETEX 1 a b\r\nOBJECT x y\r\n")
                .map(Bytes::of)
                .toList();
        Fuzz.run(samples, 20_000, input -> assertThat(requests(input, 1)).isEqualTo(requests(input, input.length)));
    }

    @Test
    void repliesEndInTheRightPlace() {
        assertThat(replies(Bytes.of(String.join("", REPLIES)), 1)).isEqualTo(REPLIES);
        String deep = "*1\r\n".repeat(100_000) + ":1\r\n";
        assertThat(replies(Bytes.of(deep), 1000)).containsExactly(deep);
    }

    @Test
    void anyBytesGiveTheSameRepliesHoweverTheyAreCut() {
        Fuzz.run(
                REPLIES.stream().map(Bytes::of).toList(),
                20_000,
                input -> assertThat(replies(input, 1)).isEqualTo(replies(input, input.length)));
    }

    @Test
    void typesOfResp3FallBackInResp2() {
        assertThat(sample(true)).isEqualTo("%1\r\n~0\r\n,1.5\r\n_\r\n_\r\n=5\r\ntxt:a\r\n-ERR a  b\r\n:-10\r\n");
        assertThat(sample(false)).isEqualTo("*2\r\n*0\r\n$3\r\n1.5\r\n$-1\r\n*-1\r\n$1\r\na\r\n-ERR a  b\r\n:-10\r\n");
    }

    private static String sample(boolean resp3) {
        RespWriter out = new RespWriter(new Bytes(), resp3);
        out.map(1).set(0).decimal("1.5").nil().nilArray().verbatim("a");
        return out.error("ERR a\r\nb").integer(-10).bytes().toString();
    }

    private static List<Object> requests(byte[] input, int step) {
        List<Object> found = new ArrayList<>();
        RequestScanner scanner = new RequestScanner();
        cut(input, step, found, (from, to) -> {
            int end = scanner.scan(input, from, to, 1000);
            if (end >= 0) {
                Request request = scanner.request().copy();
                List<String> words = IntStream.range(0, request.count())
                        .mapToObj(request::text)
                        .toList();
                assertThat(Bytes.text(request.bytes(), 0, request.end()))
                        .matches(text -> words.isEmpty() || text.equals(frame(words.toArray())));
                Command command = words.isEmpty() ? null : Commands.named(request, 0);
                if (command != null && command.accepts(request)) {
                    assertThat(IntStream.of(command.keys().in(request))).allMatch(key -> key < words.size());
                }
                found.add(words);
            }
            return end;
        });
        return found;
    }

    private static List<Object> replies(byte[] input, int step) {
        List<Object> found = new ArrayList<>();
        ReplyScanner scanner = new ReplyScanner();
        cut(input, step, found, (from, to) -> {
            int end = scanner.scan(input, from, to);
            if (end >= 0) {
                found.add(Bytes.text(input, from, end));
            }
            return end;
        });
        return found;
    }

    private static void cut(byte[] input, int step, List<Object> found, IntBinaryOperator scan) {
        try {
            for (int from = 0, to = 0; to < input.length; ) {
                to = Math.min(input.length, to + step);
                for (int end; from < to && (end = scan.applyAsInt(from, to)) >= 0; ) {
                    from = end;
                }
            }
        } catch (ProtocolException e) {
            found.add(e.getMessage());
        }
    }
}
