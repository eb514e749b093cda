//! Keeping other sites' pages out, which the same browser may have open.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::reply::Refusal;

const OWN_PAGE_ONLY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

fn is_ours(authority: &str, port: u16) -> bool {
    let (host, given) = authority.rsplit_once(':').unwrap_or((authority, "80"));
    ["127.0.0.1", "localhost"].iter().any(|ours| ours.eq_ignore_ascii_case(host)) && given == port.to_string()
}

/// A foreign `Host` means that another site's name was made to lead here.
fn is_allowed(headers: &HeaderMap, port: u16) -> bool {
    let all = |name| headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
    let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(|rest| is_ours(rest, port));
    headers.contains_key(header::HOST)
        && all(header::HOST).all(|host| is_ours(host, port))
        && all(header::ORIGIN).all(is_own_origin)
}

pub async fn check(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_allowed(request.headers(), port) {
        let cause = format!("only the page at http://127.0.0.1:{port}/ may ask this server");
        return Refusal(StatusCode::FORBIDDEN, cause).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, OWN_PAGE_ONLY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
