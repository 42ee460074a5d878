package dev.ringway.formats.servers;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTableTest {
    static final List<Arguments> REFUSED = List.of(
            Arguments.of("", "f:1: the file is empty"),
            Arguments.of("name,weight\n", "f:1: the file lists no servers"),
            Arguments.of("a\n\nb\na\n", "f:4: the name a is repeated; it is first on line 1"),
            Arguments.of("name,weight\na,1\n\n# note\n,\nb,-1\n", "f:6: the weight '-1'"),
            Arguments.of("name,weight\r\na,1\r\nb,8f\r\n", "f:3: the weight '8f'"),
            Arguments.of("name,weight\na,NaN", "f:2: the weight 'NaN'"),
            Arguments.of("name,weight\na,0\nb,0", "f:3: no node has a weight above 0"),
            Arguments.of("name,weight\na,1,5\n", "f:2: the row has 3 values"),
            Arguments.of("name;weight\na;1.024\n", "f:2: the weight '1.024' could be a fraction or thousands"),
            Arguments.of("name,weight\na,\"1,024\"\n", "could be a fraction or thousands"),
            Arguments.of("name,wieght\na,2\n", "f:1: unknown column 'wieght'; rename it to 'weight'"),
            Arguments.of("name,Weight (GB)\na,2\n", "rename it to 'weight'"),
            Arguments.of("name,zone\na,x\n", "rename it to 'rack'"),
            Arguments.of("name,weight,WEIGHT\na,1,2\n", "f:1: there are two columns named weight"),
            Arguments.of("weight,rack\n1,a\n", "needs a column 'name' or 'address'"),
            Arguments.of("name,weight\na,1\nTotal,1\n", "f:3: 'Total' looks like a sum"),
            Arguments.of("name,weight\na,1\nb;2\n", "f:3: 'b;2' looks like a note"),
            Arguments.of("name,weight\n,1\n", "f:2: the row has no name"),
            Arguments.of("name,weight\na,1\n\"b,1\n", "f:3: it is not valid CSV"),
            Arguments.of("name,tokens\na,1.2E+18\n", "f:2: the token '1.2E+18'"),
            Arguments.of("a,1\nb,2\n", "f:1: the line is not one name"),
            Arguments.of("Our cache servers\na\n", "f:1: the line is not one name"),
            Arguments.of("name,rack\na,east\nb,East\n", "f:3: the rack 'East' looks like 'east' on line 2"),
            Arguments.of("name,rack\na,east.\nb,west\nc,east\n", "f:4: the rack 'east' looks like 'east.' on line 2"),
            Arguments.of("Servers\na\n", "f:1: 'Servers' could be a heading or a server"),
            Arguments.of("a\nname\nb\n", "f:2: 'name' could be a heading or a server"),
            Arguments.of("a\nb\u001b[2Jc\n", "f:2: a node's name holds the unprintable character U+001B"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,weight,rack\na,1.5,east\nb,1,\n",
                "\ufeffName;WEIGHT;Rack\r\na;1,5;east\r\nb;;\r\n",
                "rack\tname\tweight\neast\ta\t1.5\n\tb\t1",
                "name|weight|rack\ra|1.5|east\rb\r",
                "```csv\nname,weight,rack\na,1.5,east\nb,1,\n```\n",
                "sep=;\nname;weight;rack\na;1.5;east\nb;1;\n",
                "Cache servers, March,,\n\n name , weight , rack ,\n,,\n a\u00a0, 1.50 , east ,\n\nb,1\n,,\n",
                "# exported\n\"name\",\"weight\",\"rack\"\n\"a\",\"1,5\",\"east\"\n# c,1,\n\"b\", \"1\",\"\"\n",
                "address,weight,rack,notes\na,15e-1,east,\"old, \"\"slow\"\"\nbox\"\naddress,weight,rack,notes\nb,1,,\n"
            })
    void aTableReadsTheSameHoweverItWasSaved(String text) {
        assertThat(parse(text).topology())
                .isEqualTo(Topology.of(Node.of("a").withWeight(1.5).withRack("east"), Node.of("b")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\n[::1]:80\n",
                "\ufeff a \r\n\r\n[::1]:80",
                "# pool\na # old\n\"[::1]:80\",\n",
                "```\na\n[::1]:80\n```\n",
                "Our pool\nNAME\na\n[::1]:80\n"
            })
    void aListReadsTheSameHoweverItWasSaved(String text) {
        assertThat(parse(text).topology()).isEqualTo(Topology.named("a", "[::1]:80"));
    }

    @Test
    void tokensMayBeSignedOrUnsigned() {
        assertThat(parse("name,address,tokens\na,h:1,90 -2 18446744073709551615\n")
                        .topology()
                        .nodes())
                .containsExactly(Node.of("a").withAddress("h:1").withTokens(90, -2, -1));
    }

    @ParameterizedTest
    @FieldSource("REFUSED")
    void whatIsWrongOrAmbiguousIsRefusedWithItsLine(String text, String message) {
        assertThatThrownBy(() -> parse(text)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }

    @Test
    void anUnusedColumnIsNamed() {
        assertThat(parse("name,owner\na,ops\n").warnings()).containsExactly("f:1: not used: column 'owner'");
    }

    @Test
    void limitsAndEncodingAreEnforced() {
        String names = IntStream.rangeClosed(0, 30_000).mapToObj(i -> "n" + i).collect(Collectors.joining("\n"));
        assertThatThrownBy(() -> parse(names)).hasMessageContaining("f:10001: there are more than 10000 nodes");
        assertThatThrownBy(() -> parse("name\n" + names)).hasMessageContaining("f:10002: there are more than");
        assertThatThrownBy(() -> TextFile.decode("f", "a".getBytes(UTF_16))).hasMessageContaining("save it as UTF-8");
    }

    private static Servers parse(String text) {
        return ServersFile.parse(new TextFile("f", text));
    }

    @Test
    void accentsStoredApartMakeOneRackButAnotherName() {
        Servers servers = ServersFile.parse(new TextFile("f", "name,rack\na,z\u00fcrich\ncafe\u0301,zu\u0308rich\n"));
        assertThat(servers.topology().racks().count()).isOne();
        assertThat(servers.warnings()).singleElement().asString().startsWith("f:3: cafe\u0301 has an accent");
    }
}
