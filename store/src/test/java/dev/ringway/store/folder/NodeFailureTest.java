package dev.ringway.store.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Program;
import org.junit.jupiter.api.Test;

class NodeFailureTest {
    @Test
    void theCommandThatItNamesCanBePastedIntoAShell() {
        String name = "a b;$x'";
        String message = NodeFailure.needsReplacing("lost", name).messageFor("/my maps/(1)*.json");
        String arguments = message.substring(message.indexOf("replace ") + 8, message.lastIndexOf('\''));
        assertThat(Program.run(new ProcessBuilder("sh", "-c", "printf '[%s]' " + arguments)))
                .isEqualTo("[a b;$x'][a b;$x'][--map][/my maps/(1)*.json]");
    }
}
