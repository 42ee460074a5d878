package dev.ringway.examples.workers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class WorkersTest {
    @TempDir
    Path folder;

    @Test
    @Timeout(300)
    void resizingUnderLoadLosesNoCountAndRedirectsAStaleClient() throws Exception {
        Demo.Result result = Demo.run(folder, System.out);
        assertThat(result.requests()).isPositive().isEqualTo(result.counted());
        assertThat(result.staleRedirects()).isPositive();
    }

    @Test
    void theLedgerFencesOffAnEarlierOwner() throws IOException {
        Ledger ledger = new Ledger(folder);
        assertThat(ledger.update("key", 5, count -> count + 1)).isEqualTo(1);
        assertThatThrownBy(() -> ledger.update("key", 4, count -> 99)).hasMessageContaining("fenced off");
        assertThat(ledger.update("key", 5, count -> count + 1)).isEqualTo(2);
    }
}
