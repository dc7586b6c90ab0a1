package io.qpkit.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The layout of the main classes of all modules. This module depends on all the others but the benchmarks. */
class ArchitectureTest {
    private static final Set<String> RELEASED =
            Set.of("io.qpkit.verbs", "io.qpkit.rules", "io.qpkit.softroce", "io.qpkit.ibverbs", "io.qpkit.kit");
    private static final Pattern MODULES_OWN = Pattern.compile("io\\.qpkit\\.\\w+\\.internal(\\..+)?");

    private static final String MAIN_JAVA = "/src/main/java/";

    /** By the path of each top-level class, as {@code io/qpkit/verbs/Qp}: its source file. */
    private static final Map<String, Path> SOURCES = new HashMap<>();

    private static JavaClasses main;

    @BeforeAll
    static void importTheMainClasses() throws IOException {
        Path root = Path.of("").toAbsolutePath();
        while (!Files.isDirectory(root.resolve("conformance"))) {
            root = root.getParent();
        }
        for (String part : List.of("spec", "model", "adapters", "conformance")) {
            for (File file : FileUtils.listFiles(root.resolve(part).toFile(), new String[] {"java"}, true)) {
                String name = StringUtils.substringBetween(file.getPath(), MAIN_JAVA, ".java");
                if (name != null && !name.endsWith("package-info") && !name.startsWith("io/qpkit/bench/")) {
                    SOURCES.put(name, file.toPath());
                }
            }
        }
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        main = new ClassFileImporter()
                .withImportOption(location ->
                        SOURCES.containsKey(location.asURI().toString().replaceFirst(".*/(io/qpkit/[^$.]*).*", "$1")))
                .importPackages("io.qpkit");
        assertThat(SOURCES.keySet()).isNotEmpty().allMatch(name -> main.contain(name.replace('/', '.')));
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.qpkit.(**)").should().beFreeOfCycles().check(main);
    }

    @Test
    void noModuleUsesTheInternalPackagesOfAnother() {
        assertThat(main.stream()
                        .filter(ArchitectureTest::isModulesOwn)
                        .flatMap(type -> type.getDirectDependenciesToSelf().stream())
                        .filter(use ->
                                !module(source(use.getOriginClass())).equals(module(source(use.getTargetClass()))))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    /** The compiler copies a constant into its user, where the test above cannot see it. */
    @Test
    void noModuleImportsFromTheInternalPackagesOfAnother() throws IOException {
        Pattern ownClass = Pattern.compile("io\\.qpkit\\.\\w+\\.internal[.a-z0-9]*\\.[A-Z]\\w*");
        List<String> imports = new ArrayList<>();
        for (Path source : SOURCES.values()) {
            ownClass.matcher(Files.readString(source))
                    .results()
                    .map(MatchResult::group)
                    .filter(name -> !module(SOURCES.getOrDefault(name.replace('.', '/'), source))
                            .equals(module(source)))
                    .forEach(name -> imports.add(source.getFileName() + " names " + name));
        }
        assertThat(imports).isEmpty();
    }

    @Test
    void noReleasedSignatureNamesAnInternalType() {
        assertThat(exposed(RELEASED::contains, type -> type.getName().matches("io\\.qpkit.*\\.internal\\..+")))
                .isEmpty();
    }

    @Test
    void noSharedSignatureNamesATypeThatIsOneModulesOwn() {
        assertThat(exposed(name -> name.startsWith("io.qpkit.internal."), ArchitectureTest::isModulesOwn))
                .isEmpty();
    }

    private static boolean isModulesOwn(JavaClass type) {
        return MODULES_OWN.matcher(type.getPackageName()).matches();
    }

    private static Path source(JavaClass type) {
        return SOURCES.get(StringUtils.substringBefore(type.getName(), '$').replace('.', '/'));
    }

    private static String module(Path source) {
        return StringUtils.substringBefore(source.toString(), MAIN_JAVA);
    }

    private static List<String> exposed(Predicate<String> packages, Predicate<JavaClass> forbidden) {
        return main.stream()
                .filter(type -> packages.test(type.getPackageName()) && isVisible(type))
                .flatMap(type -> signatureTypes(type)
                        .flatMap(named -> named.getAllInvolvedRawTypes().stream())
                        .filter(forbidden)
                        .map(named -> type.getName() + " exposes " + named.getName()))
                .distinct()
                .toList();
    }

    private static Stream<JavaType> signatureTypes(JavaClass type) {
        return Stream.<Stream<? extends JavaType>>of(
                        type.getSuperclass().stream(),
                        type.getInterfaces().stream(),
                        type.getTypeParameters().stream(),
                        type.getFields().stream()
                                .filter(ArchitectureTest::isVisible)
                                .map(field -> field.getType()),
                        type.getCodeUnits().stream()
                                .filter(ArchitectureTest::isVisible)
                                .flatMap(method -> Stream.of(
                                        List.of(method.getReturnType()),
                                        method.getParameterTypes(),
                                        method.getTypeParameters(),
                                        method.getExceptionTypes()))
                                .flatMap(List::stream))
                .flatMap(types -> types);
    }

    private static boolean isVisible(HasModifiers part) {
        boolean inVisibleClass = !(part instanceof JavaClass type)
                || type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
        return inVisibleClass
                && (part.getModifiers().contains(JavaModifier.PUBLIC)
                        || part.getModifiers().contains(JavaModifier.PROTECTED));
    }
}
