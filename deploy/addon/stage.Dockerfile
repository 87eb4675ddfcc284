
FROM daemon AS addon
COPY start.py /start.py
# The Supervisor's /data is root's, so the script starts as root and then gives that up.
USER root
# Home Assistant shows the add-on as starting until the first check has run.
HEALTHCHECK --interval=30s --timeout=20s --start-period=60s CMD ["python", "/start.py", "status"]
CMD ["python", "/start.py", "run"]
