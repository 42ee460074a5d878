package dev.ringway.simulation.variant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.testing.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VariantTest {
    private static final Path CHECKOUT = Checkout.path("");

    static Stream<Variant> quick() {
        return Variant.all(CHECKOUT).stream().filter(Variant::quick);
    }

    static Stream<Variant> slow() {
        return Variant.all(CHECKOUT).stream().filter(variant -> !variant.quick());
    }

    @ParameterizedTest
    @MethodSource("quick")
    void isCaught(Variant variant) {
        assertThat(new BrokenBuild(variant, CHECKOUT).hunt(0, 5000)).isPresent();
    }

    @ParameterizedTest
    @MethodSource("slow")
    void stillAppliesAndCompiles(Variant variant) {
        assertThat(new BrokenBuild(variant, CHECKOUT).hunt(0, 0)).isEmpty();
    }

    @Test
    void anEditThatChangesNothingIsNotCaught() {
        assertThat(new BrokenBuild(edit("finish(stamped ?", "finish(stamped ?"), CHECKOUT).hunt(0, 50))
                .isEmpty();
    }

    @Test
    void anEditThatNoLongerAppliesFailsLoudly() {
        assertThatThrownBy(() -> new BrokenBuild(edit("no such code", ""), CHECKOUT))
                .hasMessageContaining("0 times: no such code");
        assertThatThrownBy(() -> new BrokenBuild(edit("finish(stamped ?", "?"), CHECKOUT))
                .hasMessageContaining("does not compile");
    }

    private static Variant edit(String before, String after) {
        return new Variant("test", false, List.of(new Variant.Edit("replication.coordinator.Job", before, after)));
    }
}
