# The service alone, for a vLLM that runs elsewhere. From the root of a clone:
#   docker build --file docker/Dockerfile --tag assay .
FROM python:3.11.15-slim-bookworm AS base
# Any of embeddings, postgres, office and ocr, with commas between. Both later stages inherit it.
ARG EXTRAS=embeddings,postgres,office,ocr

FROM base AS build
WORKDIR /src
RUN python -m pip install --quiet --no-compile --target /tools uv==0.13.15
RUN python -m venv --without-pip /app
# Dependencies come first, so that a change to the code reuses their layer. Bytecode is compiled here
# because the running container can't write it.
COPY pyproject.toml requirements.lock ./
RUN /tools/bin/uv pip install --quiet --python /app --compile-bytecode \
    --constraints requirements.lock --requirements pyproject.toml --extra "$EXTRAS"
# The embedding models are in the image, so that the service needs no internet.
RUN case "$EXTRAS" in *embeddings*) /app/bin/hf download --quiet --local-dir /app/embedding-model \
    sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 config.json tokenizer.json model.safetensors && \
    /app/bin/hf download --quiet --local-dir /app/english-embedding-model \
    sentence-transformers/all-mpnet-base-v2 config.json tokenizer.json model.safetensors && \
    chmod -R a+rX /app/embedding-model /app/english-embedding-model;; esac
COPY . ./
RUN /tools/bin/uv pip install --quiet --python /app --compile-bytecode --no-deps .

FROM base
# Tesseract's codes, with commas between. `ocr` reads Latin, Chinese and Japanese without it.
ARG OCR_LANGUAGES=ara,ell,heb,hin,kor,rus,tha,ukr,vie
RUN case "$EXTRAS" in *ocr*) apt-get update -qq && \
    apt-get install -qq --no-install-recommends tesseract-ocr \
    $(echo "$OCR_LANGUAGES" | tr ',+_' '  -' | sed -E 's/[^ ]+/tesseract-ocr-&/g') && \
    rm -rf /var/lib/apt/lists/*;; esac
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data assay && \
    install --directory --owner assay --group assay --mode 700 /data
COPY --from=build /app /app
COPY --chmod=755 docker/bin /usr/local/bin
ENV ASSAY_DATA_DIR=/data ASSAY_EMBEDDING_MODEL=/app/embedding-model ASSAY_ENGLISH_EMBEDDING_MODEL=/app/english-embedding-model
USER 10001:10001
EXPOSE 8080
# Not /readyz: the service is of use while the engine loads or is away.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["python", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1:8080'); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["assay", "serve", "--host", "0.0.0.0", "--port", "8080"]
