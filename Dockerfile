ARG PYTHON_IMAGE=python:3.13-slim-trixie

FROM $PYTHON_IMAGE AS build
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev
RUN python -m venv /opt/edgematch
ENV PATH=/opt/edgematch/bin:$PATH PIP_NO_CACHE_DIR=true
WORKDIR /source

# The dependencies come before the code, so that a change to the code does not install them again.
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
        print(*project['dependencies'], *project['optional-dependencies']['photo'], sep='\n')" > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt

COPY . .
# pip goes on without the kernel if it does not compile. An image must not.
RUN pip install --no-deps . && python -I -c "import edgematch._solver.kernel"

FROM $PYTHON_IMAGE
RUN useradd --uid 10001 --create-home edgematch
COPY --from=build /opt/edgematch /opt/edgematch
ENV PATH=/opt/edgematch/bin:$PATH PYTHONUNBUFFERED=1
# By number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/edgematch
EXPOSE 8000
ENTRYPOINT ["edgematch"]
CMD ["serve", "--host", "0.0.0.0"]
