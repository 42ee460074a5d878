package dev.ringway.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The directions that docs/architecture.md draws. */
class ArchitectureTest {
    private static final Pattern MODULE = Pattern.compile("/([a-z-]+)/target/");
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/testing/"))
            .importPackages("dev.ringway");

    private static final List<String> JACKSON = List.of("core", "tools.jackson");
    private static final List<String> MAPS = List.of("core", "formats", "membership", "org.slf4j");

    /** What each module may use beyond the JDK: other modules, and libraries by package. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            entry("core", List.of("com.dynatrace.hash4j")),
            entry("formats", with(JACKSON, "org.snakeyaml")),
            entry("analysis", with(JACKSON, "gg.jte")),
            entry("membership", with(MAPS, "tools.jackson", "com.github.benmanes.caffeine")),
            entry("membership-zookeeper", with(MAPS, "org.apache.curator", "org.apache.zookeeper")),
            entry("membership-etcd", with(MAPS, "io.etcd", "io.grpc", "io.netty", "io.vertx", "com.google")),
            entry("membership-gossip", with(MAPS, "io.scalecube", "reactor", "org.reactivestreams", "io.netty")),
            entry("net", List.of("formats", "io.netty", "org.slf4j", "io.prometheus")),
            entry(
                    "proxy",
                    with(MAPS, "net", "io.netty", "io.prometheus", "tools.jackson", "com.github.benmanes.caffeine")),
            entry("replication", List.of("core", "com.dynatrace.hash4j")),
            entry("datatypes", List.of("core", "replication")),
            entry(
                    "store",
                    with(
                            MAPS,
                            "net",
                            "replication",
                            "datatypes",
                            "membership-gossip",
                            "analysis",
                            "io.netty",
                            "io.prometheus",
                            "org.rocksdb",
                            "tools.jackson")));

    private static final Set<String> PURE = Set.of("core", "replication", "datatypes");

    @Test
    void eachModuleUsesOnlyWhatItMay() {
        assertThat(PRODUCT.stream().map(ArchitectureTest::moduleOf)).contains("core", "formats", "analysis", "cli");
        List<String> violations = new ArrayList<>();
        for (JavaClass source : PRODUCT) {
            String module = moduleOf(source);
            source.getDirectDependenciesFromSelf().stream()
                    .filter(use -> !module.equals("cli")
                            && !mayUse(module, use.getTargetClass().getBaseComponentType()))
                    .forEach(use -> violations.add(use.getDescription()));
        }
        assertThat(violations).isEmpty();
    }

    private static boolean mayUse(String module, JavaClass target) {
        String name = target.getName();
        List<String> allowed = MAY_USE.get(module);
        if (name.startsWith("dev.ringway.")) {
            return moduleOf(target).equals(module) || allowed.contains(moduleOf(target));
        }
        return target.isPrimitive()
                || with(allowed, "java", "javax", "sun.misc", "com.sun", "org.jspecify").stream()
                        .anyMatch(library -> name.startsWith(library + "."));
    }

    @Test
    void packagesFormNoCycles() {
        SliceAssignment packages = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getPackageName().startsWith("dev.ringway.")
                        ? SliceIdentifier.of(type.getPackageName().replace(".internal", ""))
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "each package, with its internal part";
            }
        };
        slices().assignedFrom(packages).should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void pureModulesTouchNoThreadsFilesClocksOrChance() {
        noClasses()
                .that(DescribedPredicate.describe("are pure", (JavaClass type) -> PURE.contains(moduleOf(type))))
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(net\\..*|nio\\.(file|channels)\\..*|io\\.(File|Print).*|time\\.Clock"
                        + "|lang\\.Thread|util\\.concurrent\\.(Executor|ThreadLocalRandom|ForkJoin).*)")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .orShould()
                .callMethod(Math.class, "random")
                .check(PRODUCT);
    }

    private static String moduleOf(JavaClass type) {
        Matcher module = MODULE.matcher(type.getSource().orElseThrow().getUri().toString());
        String last = "";
        while (module.find()) {
            last = module.group(1);
        }
        return last;
    }

    private static List<String> with(List<String> some, String... more) {
        List<String> all = new ArrayList<>(some);
        all.addAll(List.of(more));
        return all;
    }
}
