MVN = mvn -B --no-transfer-progress

.PHONY: demo test test-mesa bench dist install setup format clean

# Runs the Game of Life on OpenCL and shows its population.
demo: setup
	./vitro run examples/life.caos --device all --out target/demo
	@echo
	@cat target/demo/population.csv
	@echo
	@echo "The R-pentomino settles at 116 cells in generation 1103. Next: ./vitro run examples/life.caos --help"

# The end-to-end tests start ./vitro, which must not rebuild the jars while Maven is using them.
test:
	@scripts/install-missing java maven opencl oclgrind gdal golly opengl xvfb openmpi mpich
	./vitro --version
	$(MVN) spotless:check test checkstyle:check

# The tests that compare kernels with the reference engines or with known results, on a second driver.
DEVICE_TESTS = *KernelsTest,GeneratedProgramsTest,BulkEngineTest,*ExamplesTest
test-mesa:
	@scripts/install-missing java maven opencl
	./vitro --version
	scripts/on-mesa ./vitro devices --check
	RUSTICL_FEATURES=fp64 scripts/on-mesa $(MVN) test -Dvitro.device=gpu -Dtest='$(DEVICE_TESTS)' -Dsurefire.failIfNoSpecifiedTests=false

# ONLY names groups or programs, and may add options of `vitro run`. SCALE lengthens the CAOS runs, as a GPU needs.
SCALE = 1
bench:
	@scripts/install-missing java maven opencl gcc golly prolog openmpi time
	$(MVN) -q -pl examples -am compile
	./vitro --version
	java -cp examples/target/classes dev.vitro.bench.Bench . target/bench $(SCALE) $(ONLY)

dist:
	@scripts/package archive

# The script reads both from its environment, so they may hold any character.
export PREFIX ?= /usr/local
export DESTDIR
install:
	@scripts/package install

setup:
	@scripts/install-missing java maven opencl

format:
	$(MVN) -q spotless:apply

clean:
	rm -rf target */target
