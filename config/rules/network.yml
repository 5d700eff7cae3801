# Outages, and the refusals that look like them but that no re-run cures.
# No rule asks whose host it is: `own_host` in nature.yml does that for all of them.
rules:
  - id: dns-failure
    title: Name resolution failed
    category: network
    blame: infra
    match:
      - "Temporary failure (?:in name resolution|resolving ')|EAI_AGAIN|server misbehaving|failed to lookup address information: Try again|Resolving timed out after"
      - 'DNS: transient error|Temporary failure in DNS|No DNS servers could be reached'
      # These names exist, so they are not misspelt.
      - &known_host '(?:resolve host(?: address)?|ENOTFOUND|UnknownHostException|lookup|Failed to resolve|Unknown host)[^\w\n]{1,4}(?:(?:\w+\.)?github(?:usercontent)?\.com|ghcr\.io|pypi\.org|files\.pythonhosted\.org|registry\.(?:npmjs\.org|yarnpkg\.com|terraform\.io)|nodejs\.org|(?:static\.|index\.)?crates\.io|static\.rust-lang\.org|(?:proxy|sum)\.golang\.org)(?:$|[^\w.-])'
      - &other_known_host '(?:resolve host(?: address)?|ENOTFOUND|UnknownHostException|lookup|Failed to resolve|Unknown host)[^\w\n]{1,4}(?:repo\.maven\.apache\.org|repo1\.maven\.org|(?:services|plugins)\.gradle\.org|(?:index\.)?rubygems\.org|api\.nuget\.org|(?:registry-1|auth)\.docker\.io|conda\.anaconda\.org|huggingface\.co|dl\.google\.com|storage\.googleapis\.com|cache\.nixos\.org|cdn\.cocoapods\.org|pub\.dev|repo\.packagist\.org|formulae\.brew\.sh|gitlab\.com)(?:$|[^\w.-])'
      - &known_host_first '(?://|[ =]''?)(?:(?:api\.)?github\.com|pypi\.org|files\.pythonhosted\.org|rubygems\.org|conda\.anaconda\.org|huggingface\.co|api\.nuget\.org)[/:''].*(?:nodename nor servname|Name or service not known|No such host is known)'
    advice: Re-run the job.
    examples:
      match:
        - "socket.gaierror: [Errno -3] Temporary failure in name resolution"
        - getaddrinfo ENOTFOUND registry.npmjs.org
        - "Failed to open TCP connection to rubygems.org:443 (getaddrinfo: nodename nor servname provided)"
      no_match: ["getaddrinfo ENOTFOUND regstry.npmjs.org", "Could not resolve host: github.comm"]

  - id: host-not-found
    title: A host name could not be resolved
    category: network
    match:
      - 'Could(?: not|n.t) resolve host|getaddrinfo ENOTFOUND|UnknownHostException|Name or service not known'
      - ': no such host|nodename nor servname provided|unable to resolve host address|No such host is known'
    unless_match: [*known_host, *other_known_host, *known_host_first]
    advice: Check the name's spelling. If it is right, re-run the job.
    examples:
      match: ["curl: (6) Could not resolve host: downloads.example.com"]

  - id: connection-dropped
    title: A connection was dropped
    category: network
    blame: infra
    match:
      - 'ECONNRESET|[Cc]onnection reset by peer|Connection was reset|Connection reset(?:$|[ ,.)])|socket hang up'
      - 'forcibly closed by the remote host|Remote end closed connection without response|IncompleteRead\(|Connection broken: '
      - 'Error in the HTTP2 framing layer|HTTP/2 stream \d+ was not closed cleanly|stream error: stream ID \d+; INTERNAL_ERROR|http2: (?:server sent GOAWAY|client connection lost)'
      - 'curl: \((?:16|18|52|55|56|92)\) [A-SU-Za-z]|transfer closed with \d+ bytes|Premature end of Content-Length|end of response with \d+ bytes missing'
      - 'SSL_ERROR_SYSCALL|UNEXPECTED_EOF_WHILE_READING|Remote host terminated the handshake|(?:Get|Head|Post|Put) "https://[^"]*": (?:unexpected )?EOF'
      - 'end of file before message length reached|connection closed before message completed|TLS connection was non-properly terminated'
      - '^docker: unexpected EOF|error pulling image configuration: .*EOF|failed to copy: (?:unexpected EOF|httpReadSeeker: failed open: could not fetch)'
      - 'SSL_ERROR_ZERO_RETURN in connection to|curl error (?:18|52|55|56|92) while downloading|The response ended prematurely|Received an unexpected EOF or 0 bytes'
      - 'Artifact download failed after \d+ retries|socket disconnected before secure TLS|kex_exchange_identification: '
      # libcurl's own words, which git, cargo, dnf, Nix, Composer and CocoaPods pass on.
      - 'Failure when receiving data from the peer|Failed sending data to the peer|Empty reply from server|Transferred a partial file|(?:Recv|Send) failure: '
      - 'unexpected eof while reading|gnutls_handshake\(\) failed: Error in the pull function|error reading a body from connection|Error\]?: other side closed'
      - '(?:read|write) tcp \S+:443: (?:write: broken pipe|use of closed network connection)|read "https://[^"]*": unexpected EOF|:443 failed to respond'
      - 'retrieval incomplete: got only|Download failed because not enough bytes were received|ConnectionClosed downloading |Connection was closed before we received a valid response'
      - 'schannel: failed to receive handshake|tlsv1 alert internal error|The network connection was lost'
      - '^(?:Error: )?Upload progress stalled|Artifacts?: Failed to make request after \d+ attempts'
      - 'stream closed because of a broken pipe|stream error received: (?:unexpected internal error|refused stream)|Stream error in the HTTP/2 framing layer|stream error: stream ID \d+; (?:PROTOCOL_ERROR|REFUSED_STREAM|CANCEL)'
      - 'Server disconnected without sending a response|peer closed connection without sending complete|ServerDisconnectedError|Connection closed at byte \d|NoHttpResponseException|Connection closed by [\d.]+ port 22'
      - 'network failure seems to have happened|SSL error: received early EOF|An IO error occurred when talking to the server|Error reading from server(?:\. Remote end closed| - read)|HttpError\]?: terminated$'
      - 'error sending request for url .*connection (?:error|reset|closed)|╰─▶ error decoding response body|You probably need to delete and re-download|rsync: connection unexpectedly closed \([1-9]'
    advice: Re-run the job.
    examples:
      match:
        - npm error code ECONNRESET
        - "fatal: unable to access 'https://git.example.com/a.git/': Empty reply from server"
        - 'a.go:5:2: read "https://registry.example.com/b/@v/v1.2.3.zip": unexpected EOF'
        - "× Download failed because not enough bytes were received (1.0 MB/67 MB)"
        - Upload progress stalled.
        - "curl: (35) OpenSSL SSL_connect: SSL_ERROR_ZERO_RETURN in connection to downloads.example.com:443"
        - "read tcp 10.1.0.4:50122->203.0.113.9:443: read: connection reset by peer"

  - id: download-cut-short
    title: A transfer was cut short
    category: network
    blame: infra
    match:
      - 'Download failed after \d+ attempts because not enough|Downloaded bytes did not match Content-Length|ContentTooShortError|Premature EOF'
      - 'cannot reuse body, request must be retried|failed to copy: io: read/write on closed pipe|SSLException: (?:readHandshakeRecord|Tag mismatch|Connection or outbound has)'
      - 'failed to (?:copy|push|do request|fetch \w+ token).*: (?:unexpected )?EOF$'
      - 'Extracting tar content of \S+ failed, the file appears to be corrupt|Error: Corrupted download|preparing SDK package .*: (?:Error on ZipFile|[Aa]rchive is not a ZIP|invalid (?:block|stored|entry)|Unexpected end)|IncompleteDownload'
    advice: Re-run the job.
    examples:
      match: ["CondaError: Downloaded bytes did not match Content-Length"]

  - id: tls-broke-off
    title: A secure connection broke off
    category: network
    blame: infra
    match:
      - 'The underlying connection was closed: (?:An unexpected|The connection was|A connection that)|Unable to read data from the transport connection|SSL peer shut down incorrectly|EOF occurred in violation of protocol'
      - '^Unable to establish SSL connection\.|SSL connect error|schannel: server closed abruptly|tls: bad record MAC|DECRYPTION_FAILED_OR_BAD_RECORD_MAC|TLS packet with unexpected length|tls handshake eof'
    advice: Re-run the job.
    examples:
      match: [Unable to establish SSL connection.]

  - id: connection-timed-out
    title: A connection timed out
    category: network
    blame: infra
    match:
      - 'TLS handshake timeout|(?:dial|read) (?:tcp|udp) .*i/o timeout|Client\.Timeout exceeded|net/http: timeout awaiting'
      - '(?:connect|read|code|errno|reason:) ETIMEDOUT|ESOCKETTIMEDOUT|ERR_SOCKET_TIMEOUT|UND_ERR_CONNECT_TIMEOUT|Connect Timeout Error'
      - "Timeout awaiting '(?:request|connect|socket|response)'|Request timeout: /"
      - '[Cc]onnect(?:ion)? timed out|Read timed out|ReadTimeoutError|ConnectTimeoutError|Net::OpenTimeout|SSL connection timeout'
      - 'curl: \(28\)|due to network timeout|(?:Caused by:|cause:|▶|port \d+.*:) [Oo]peration timed out'
      - '"https://[^"]*": (?:context deadline exceeded|net/http: request canceled)|error sending request.*timed out|The (?:read|handshake) operation timed out'
      - 'curl error 28 while downloading|did not properly respond after a period of time'
      - 'Timeout was reached|Timeout of \d+ seconds was reached|Operation too slow\. Less than|port 443(?: after \d+ ms)?: Timed out|[Rr]equest to .?(?:GET )?https://\S+ (?:has )?timed out after'
      - 'code EIDLETIMEOUT|Idle timeout reached for host|^httpx\.(?:Connect|Read)Timeout|^Request failed \(:timeout\)'
      - 'timed out because no data was received|configured HttpClient\.Timeout of|Blob storage chunk did not respond|Downloading from https://\S+ failed: timeout|Net::ReadTimeout.*https://|Operation timed out after \d+ milli'
      - '[CR]\w+ timeout on endpoint URL|UND_ERR_(?:HEADERS|BODY)_TIMEOUT|curl error \(?28\b|port (?:22|80|443): Operation timed out|(?:TLS|SSL) handshake timed out'
      - 'NSURLErrorDomain Code=-100[15]\b|WININET_E_TIMEOUT|: ConnectionTimedOut$|\} (?:Connection|Response)Timeout$'
    unless_match: 'spawnSync \S+ ETIMEDOUT'
    advice: Re-run the job.
    examples:
      match:
        - 'Get "https://registry.example.com/v2/": net/http: TLS handshake timeout'
        - Failed to download distribution due to network timeout.
        - "Error: Request to https://downloads.example.com/browser.zip timed out after 30000ms"
        - "  - Curl error (28): Timeout was reached for https://registry.example.com/repomd.xml"
        - "curl error 28 while downloading https://registry.example.com/packages.json"
      no_match: ["Error: spawnSync /bin/sh ETIMEDOUT, errno ETIMEDOUT"]

  - id: network-unreachable
    title: The network was unreachable
    category: network
    blame: infra
    match:
      - '[Nn]etwork is unreachable|ENETUNREACH|EHOSTUNREACH|[Nn]o route to host|CondaHTTPError: HTTP 000|Failed to connect to [\w.-]+\.(?:com|org|io|net|dev) port 443|Got socket error trying to find package|^error connecting to \S*github'
      - 'All attempts to connect to \S+ failed|Could not reach host \S+ Check your network|Got TLS error trying to find package|network error \(check Internet connection|unable to contact snap store'
      - 'Package fetch failed and no cached copy|Could not connect to the endpoint URL: "https://[\w.-]*s3\.amazonaws|The Internet connection appears to be offline|Couldn.t retrieve verification key from your identity provider'
      - 'CRYPT_E_REVOCATION_OFFLINE|revocation server was offline'
    advice: Re-run the job.
    examples:
      match:
        - "OSError: [Errno 101] Network is unreachable"
        - "CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://registry.example.com/repodata.json>"

  - id: connection-refused
    title: A connection was refused
    category: network
    match: 'ECONNREFUSED|[Cc]onnection refused|actively refused it|curl: \(7\)'
    unless_match: 'Failed to connect to [\w.-]+\.(?:com|org|io|net|dev) port 443'
    advice: If the job starts this service, wait until it is ready and check the port. If it is remote, re-run the job.
    examples:
      match: ["Error: connect ECONNREFUSED 127.0.0.1:5432"]

  - id: server-unavailable
    title: A server was unavailable
    category: network
    blame: infra
    match:
      - '(?i)\b(?:502\W{1,3}Bad Gateway|503\W{1,3}Service (?:Temporarily )?Unavailable|504\W{1,3}Gateway Time-?out)'
      - 'Bad Gateway\W{1,3}502|Service Unavailable\W{1,3}503|Gateway Time-?out\W{1,3}504'
      - '(?:returned error|returned code|HTTP [Ee]rror|HTTP|HTTP response|[Ss]tatus(?: code)?|[Rr]esponse code|ERROR)(?:: ?| )(?:50[234]|52[0-4])(?:$|[^\w.-]|\.(?:$| ))|code E(?:50[234]|52[0-4])\b'
      - '50[234] Server Error: .* for url|https://\S+ (?:failed:|responded with|returned|got) (?:50[0234]|52[0-4])\b|ERR_PNPM_FETCH_5\d\d'
      - 'too many 5\d\d error responses|keyserver receive failed: (?:Server indicated a failure|No data|End of file)'
      - '<title>Unicorn! |^(?:Error: )?Deployment failed, try again later|Something went wrong while executing your query'
      - 'HTTP/[\d.]+ 50[234]\b|error code: 52[0-4]$|failed to parse error response 50[234]|error: GET https://\S+ - 5\d\d$|[Ss]tatus code was 50[234]'
      # A 500 may be the caller's fault, so it counts only from a download or a well-known client.
      - '(?:requested URL returned error:|[Uu]nexpected HTTP (?:status|response):|npm (?:ERR!|error)|Failed request:|Received status code|response code:) \(?500\b'
      - '(?:status server error \(|successful HTTP response from .*, got |does not indicate success: |Response [Cc]ode:? )500\b'
      - '(?:reading|request to|occurred:|error Error:) "?https://\S+ (?:Request failed \W+)?500 Internal Server Error|HTTP 500: .*\(https://api\.github'
      - 'HTTP error 500 while getting|ERROR 500: Internal Server|status code: 500, reason phrase|Server answered with HTTP 500|HfHubHTTPError: 500 '
      - 'Cache service responded with 5\d\d|Internal server error\. Please contact|^remote: fatal error in commit_refs|\b5\d\d response downloading |Import .https://\S+ failed: 5\d\d'
      - "Our services aren't available right now|No server is currently available to service your request|^remote: Internal Server Error"
      - 'HttpError\]?: Server Error|unable to handle this request due to load|We couldn.t respond to your request in time'
      - 'An error occurred \((?:ServiceUnavailable|InternalError|RequestTimeout|InsufficientInstanceCapacity|50[0234])\) when calling'
      - 'returned an error: \(50[0234]\)|bad response \D{1,30}(?:50[0234]|52\d) \(https?://|CondaHTTPError: HTTP 5\d\d|HTTP 500 \(https://\w+\.github|batch response: (?:Fatal error: )?Server error|could not be downloaded \(HTTP/[\d.]+ 500'
      - 'unexpected status(?: code)?(?: from \w+ request to)? https://\S+:? 500 |unexpected http response code \((?:408|5\d\d)\)|Status code: 500 for http|status code 500 Internal Server Error|HTTP status was .50[0234] |HTTP error 50[0234] from GET'
      - '(?:ERROR|returned error:|HTTP [Ee]rror) (?:408|499|52[5-7]|530)\b|408\W{1,3}Request Time-?out|503\W{1,3}(?:Backend (?:fetch failed|is unhealthy|unavailable)|first byte timeout|Egress is over|Slow Down)|upstream connect error or disconnect/reset before headers'
      # Any tool's way to give a gateway's status.
      - '(?i)\b(?:error|response|status|code|\w+Exception)[ :(]{1,3}50[234](?:\)|$|:? +(?:on|for|from|while|downloading|fetching|we|service|bad|gateway)\b)|\b(?:returned|got|received|responded with) an? 50[234] (?:error|status|response)\b'
    advice: Re-run the job, after a few minutes if the service reports an outage.
    examples:
      match:
        - "curl: (22) The requested URL returned error: 503"
        - "npm error 502 Bad Gateway - GET https://registry.example.com/left-pad"
        - 'The "https://registry.example.com/a.zip" file could not be downloaded (HTTP/2 504 )'
        - "Max retries exceeded with url: /a.zip (Caused by ResponseError('too many 502 error responses'))"
        - "Caused by: HTTP status server error (500 Internal Server Error) for url (https://example.com/a.tgz)"

  - id: service-failed
    split_from: credentials-rejected
    title: A hosted service failed
    category: network
    blame: infra
    match:
      - '^(?:Error: )?The server is busy\.|ErrorCode: ?(?:ServerBusy|OperationTimedOut)|Egress is over the account limit|blob upload (?:unknown|invalid)|CAS service error|audit endpoint returned an error'
      - 'Internal Server Error \(500\) from https://|ApiException: 50[234] |googleapi: Error 50[0234]|GraphQL: Something went wrong|HTTPError: 500 Internal Server Error from https://'
      # Docker Hub asks no login for an official image, and a wrong one fails at `docker login`.
      - 'auth\.docker\.io/token\?scope=repository%3Alibrary%2F\S+ 401 '
      - '<title>50[234] Server Error|A 50[0234] status code has been received|Unable to create a container for the artifact|The remote package repository is outdated|Artifact service responded with 5\d\d|error fetching the storage URL during POST: 50[234]'
      - 'error parsing HTTP (?:408|5\d\d) response body|Got error code 5\d\d from the server|the server hosted at that remote is unavailable|upstream service unavailable|is githubstatus\.com reporting a Pages outage|^Server Error$'
      # An action that fails with no more than its HTTP client's words.
      - '^##\[error\](?:\w*Error: )?(?:Bad Gateway|Service Unavailable|Gateway Time-?out|other side closed)$'
    advice: Re-run the job, after a few minutes if the service reports an outage.
    examples:
      match: [The server is busy., "##[error]Bad Gateway"]

  # For tools whose words no rule above knows: they say that a transfer failed, then give a passing reason.
  - id: transfer-failed
    title: A download failed for a reason that usually passes
    category: network
    blame: infra
    match:
      - '(?i)(?:(?:failed|error|unable|could not|couldn.t)(?: to| while)? (?:download|(?:fetch|retriev|pull|clon|upload|transfer).*https://)|download (?:failed|error)|(?:not|n.t) be downloaded).*(?:[ (:](?:50[0234]|52[0-4])(?:$|[).,:]| [a-z]{3})|timed out|[ (:]timeout\W*$|execution expired|connection (?:was )?(?:lost|closed|aborted|interrupted)|closed (?:the )?connection|unexpected EOF|service unavailable|error decoding response body|broken pipe)'
    advice: Re-run the job.
    examples:
      match:
        - "Error: could not download https://registry.example.com/a.tgz : 500 Internal Server Error"
        - "Error: Download failed: server returned code 500. URL: https://downloads.example.com/a.zip"
        - "Network error while fetching https://registry.example.com/a.gemspec.rz (execution expired)"
      no_match:
        - "Failed to fetch products: 500"
        - "error: failed to download `async-timeout`: no such version"
        - "Failed to download https://downloads.example.com/500/a.zip (503 kB): 404 Not Found"

  - id: rate-limited
    title: A service's rate limit was reached
    category: network
    blame: infra
    match:
      - 'toomanyrequests: |TOOMANYREQUESTS: |has reached GitHub rate limit|API rate limit (?:already )?exceeded|exceeded a secondary rate limit|403:? \(?rate limit exceeded'
      - 'An error occurred \((?:SlowDown|Throttling\w*|RequestLimitExceeded|TooManyRequestsException)\)|ERR_PNPM_FETCH_429|too many 429 error responses|npm (?:ERR!|error) code E429'
      - '429\W{1,3}(?:Client Error: )?Too Many Requests|(?:returned error|HTTP [Ee]rror|HTTP response|[Ss]tatus code):? 429\b'
      - 'API rate limit reached|GitHub API (?:rate )?limit .*(?:exhausted|exceeded)|was submitted too quickly|abuse detection mechanism|[Ss]tatus code(?: does not indicate success:| was)? 429\b|HTTP(?:/[\d.]+)? 429\b|Too Many Requests \(429\)|response code: 429 for|batch response: Rate limit exceeded'
      # Maven Central has no private files. It answers 403 to an address that asks too much.
      - 'https://(?:repo\.maven\.apache\.org|repo1\.maven\.org)/maven2.*(?:status code:? 403|403 Forbidden|response code: 403)'
    advice: Re-run the job later. Authenticated requests get a higher limit.
    examples:
      match:
        - "toomanyrequests: You have reached your pull rate limit."
        - API rate limit exceeded for user ID 1.

  - id: git-transfer-failed
    title: A git transfer broke off
    category: network
    blame: infra
    match:
      - 'RPC failed; (?:curl|HTTP 5)|fatal: early EOF|unexpected disconnect while reading sideband|GnuTLS recv error|Failed to connect to github\.com port'
      - 'protocol error: bad pack header|possible repository corruption on the remote side|expected flush after ref listing|bytes of body are still expected|fatal: [Tt]he remote end hung up unexpectedly|fatal: expected .(?:packfile|acknowledgments).'
    unless_match: 'RPC failed; HTTP 4|Permission denied \(publickey|pack exceeds maximum allowed size|git-lfs\S*(?: filter-process)?: (?:\d+: git-lfs: )?(?:command )?not found|smudge filter lfs failed'
    advice: Re-run the job. Transferring less, as with a shallow clone, makes this rarer.
    examples:
      match: ["error: RPC failed; curl 92 HTTP/2 stream 0 was not closed cleanly: CANCEL (err 8)", "fatal: early EOF"]

  - id: mirror-out-of-sync
    title: A package mirror was out of sync
    category: network
    blame: infra
    match:
      - 'Mirror sync in progress|Hash Sum mismatch|^E: Failed to fetch .*(?:Connection failed|Could not connect|Unable to connect|  5\d\d  )|got .NOSPLIT.|temporary error \(try again later\)'
      - 'Yum repo downloading error: .*all mirrors were already tried|Downloading successful, but checksum doesn.t match|repomd\.xml does not match metalink|Release file for \S+ is not valid yet'
    advice: Re-run the job.
    examples:
      match: ["E: Failed to fetch http://registry.example.com/Packages.gz  Hash Sum mismatch"]

  - id: layer-cut-short
    title: An image's layer arrived incomplete
    category: network
    blame: infra
    match: 'short read: expected \d+ bytes but got \d+: unexpected EOF'
    advice: Re-run the job.
    examples:
      match: ["failed to compute cache key: short read: expected 3000 bytes but got 12: unexpected EOF"]

  - id: timestamp-server-down
    title: The signing service's timestamp server did not answer
    category: network
    blame: infra
    match: 'A timestamp was expected but was not found|The specified timestamp server either could not be reached|The timestamp service is not available|unable to sign jar: no response from the Timestamping Authority'
    advice: Re-run the job. Retrying the signing command makes this rarer.
    examples:
      match: ["App.app: A timestamp was expected but was not found."]

  - id: remote-cache-failed
    title: The build's remote cache or executor failed
    category: network
    blame: infra
    match:
      - 'Failed to fetch blobs because they do not exist remotely|CacheNotFoundException: Missing digest|[Ll]ost inputs? no longer available remotely'
      - '(?:Build Event Protocol upload failed|Failed to query remote execution capabilities|Remote Execution Failure|Exec failed due to IOException).*(?:UNAVAILABLE|DEADLINE_EXCEEDED|[Uu]navailable)|The Build Event Protocol upload timed out'
      - 'cache storage failed to read: Unexpected \(temporary\)|error writing layer blob: (?:not_found|failed to (?:reserve|commit) cache)'
    advice: Re-run the job.
    examples:
      match: ["ERROR: Failed to query remote execution capabilities: UNAVAILABLE: io exception"]

  - id: service-retired
    title: The job uses a service that has been retired
    category: config
    blame: change
    match: 'unauthenticated git protocol on port 9418|This legacy service is shutting down|Support for password authentication was removed|part of a (?:scheduled |temporary )?brownout'
    advice: Upgrade the tool or action, or change the address, as the message says. A re-run will not help.
    examples:
      match: [The unauthenticated git protocol on port 9418 is no longer supported.]

  - id: download-failed
    title: A download failed
    role: summary
    category: network
    match: 'could not fetch content descriptor|failed to do request: |TypeError: fetch failed|^npm (?:ERR!|error) network '
    advice: The lines around this one may say why. If the address is right, re-run the job.
    examples:
      match: ["TypeError: fetch failed"]

  - id: download-retried
    title: A download was retried
    role: note
    category: network
    blame: infra
    match: 'WARNING: Retrying \(Retry\(total=[1-9]|warning: spurious network error|back off [\d.]+ seconds before retry|trouble with your network connection\. Retrying'
    advice: Nothing to do unless the last attempt failed too.
    examples:
      match: ["WARNING: Retrying (Retry(total=4, connect=None)) after connection broken by 'ReadTimeoutError()': /simple/a/"]

  - id: cache-service-failed
    title: The cache could not be restored or saved
    role: note
    category: network
    blame: infra
    match: '^(?:##\[warning\]|Warning: )Failed to (?:restore|save)'
    advice: The job only ran without its cache.
    examples:
      match: ["Warning: Failed to restore: Cache service responded with 503"]

  - id: certificate-rejected
    title: A TLS certificate was rejected
    category: network
    match: 'CERTIFICATE_VERIFY_FAILED|SSL certificate problem|x509: certificate|PKIX path (?:building|validation) failed|CERT_HAS_EXPIRED|certificate has expired'
    advice: Check the server's certificate and the runner's trusted authorities. A re-run helps only once one of them is fixed.
    examples:
      match: ["curl: (60) SSL certificate problem: unable to get local issuer certificate"]

  - id: url-not-found
    title: A download does not exist
    category: dependency
    blame: change
    match:
      - '(?:returned error:|HTTP Error|Unexpected HTTP response:|ERROR) (?:404|410)\b|404 Client Error: '
    advice: Check the address and the version in it. The file may have been moved or removed.
    examples:
      match: ["curl: (22) The requested URL returned error: 404"]

  - id: link-broken
    title: A link check failed
    category: lint
    match: '^\s*(?:\* )?\[(?:40[34]|410|✖)\] <?\w+:|ERROR: \d+ dead links? found|^\s+\d+\. (?:\[L\d+\] )?(?:30[178]|[45]\d\d) http'
    advice: Fix or remove the link. If the site was only down, re-run the job.
    examples:
      match: ["[404] https://example.com/gone | Not Found"]
