services:
  hazardlab:
    build: .
    image: hazardlab
    ports:
      # HAZARDLAB_BIND=0.0.0.0 opens it to your network.
      - "${HAZARDLAB_BIND:-127.0.0.1}:${HAZARDLAB_PORT:-8501}:8501"
    environment:
      STREAMLIT_SERVER_BASE_URL_PATH: "${HAZARDLAB_PREFIX:-}"
      HAZARDLAB_WORKERS: "${HAZARDLAB_WORKERS:-1}"
    read_only: true
    mem_limit: "${HAZARDLAB_MEMORY:-2g}"
    memswap_limit: "${HAZARDLAB_MEMORY:-2g}" # no swap, which would put uploads on a disk
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
